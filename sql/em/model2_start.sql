-- Model 2 also learns p(a = i | j, l, m): how often word j of m comes from region i of l.
-- This gives each link its place in that table. A fixed link has no word position, and no place.
CREATE OR REPLACE TABLE placed_links AS
WITH
    region_counts AS (SELECT photo, max(position) + 1 AS regions FROM photo_blobs GROUP BY photo),
    word_counts AS (SELECT photo, max(position) + 1 AS words FROM photo_words GROUP BY photo)
SELECT keyword, pair, links.position, keywords.position AS word_position, regions, words,
    -- A soft region's share of the prior stays divided among its blobs as it was given.
    prior / sum(prior) OVER (PARTITION BY keyword, links.position) AS share
FROM links
JOIN keywords USING (keyword)
JOIN region_counts USING (photo)
LEFT JOIN word_counts USING (photo);

CREATE OR REPLACE TABLE alignments AS
SELECT DISTINCT regions, words, word_position, position, 1 / regions AS probability
FROM placed_links
WHERE word_position IS NOT NULL;
