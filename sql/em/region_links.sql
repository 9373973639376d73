-- In place of links.sql where something is known of each region beforehand. It also reads:
--   region_words (photo, position, word, likelihood)   what a region may show, background included
--
-- There are two kinds of observation, and the same E and M steps explain both:
--   a keyword comes from one of the regions that may show it;
--   a region shows one of its candidate words.
-- The second lets a region go to the background, where Model 1 must give it some keyword.

-- A region that a person named shows that word, and the word comes from such regions alone.
CREATE OR REPLACE TABLE possible AS
SELECT photo::INTEGER AS photo, position::INTEGER AS position, word::INTEGER AS word, likelihood
FROM region_words ANTI JOIN fixed USING (photo, position)
UNION ALL
SELECT DISTINCT photo, position, word, 1 FROM fixed;

-- An observed keyword has a word and no region, and an observed region the reverse.
CREATE OR REPLACE TABLE keywords AS
SELECT (row_number() OVER (ORDER BY photo, word, region))::INTEGER AS keyword, *
FROM (
    SELECT photo, position, word, NULL AS region FROM photo_words ANTI JOIN fixed USING (photo, word)
    UNION ALL
    SELECT DISTINCT photo, NULL, NULL, position FROM possible
);

CREATE OR REPLACE TABLE candidates AS
WITH explanations AS (
    SELECT keyword, photo, possible.position, word, likelihood
    FROM keywords JOIN possible USING (photo, word)
    UNION ALL
    SELECT keyword, p.photo, p.position, p.word, likelihood
    FROM keywords AS k JOIN possible AS p ON p.photo = k.photo AND p.position = k.region
), scaled AS (
    SELECT *, likelihood / sum(likelihood) OVER (PARTITION BY keyword) AS share FROM explanations
)
SELECT keyword, word, position, blob, share * weight AS prior
FROM scaled JOIN photo_blobs USING (photo, position)
WHERE share * weight > 0;

CREATE OR REPLACE TABLE cooccurrence AS
SELECT (row_number() OVER (ORDER BY word, blob))::INTEGER AS pair, blob, word, sum(prior) AS count
FROM candidates
GROUP BY word, blob;

CREATE OR REPLACE TABLE links AS
SELECT keyword, pair, position, prior FROM candidates JOIN cooccurrence USING (blob, word);

DROP TABLE candidates;
