-- Model 2, before each E step: the priors follow the alignment table.
CREATE OR REPLACE TABLE links AS
SELECT keyword, pair, position, word_position, regions, words,
    share * coalesce(probability, 1) AS prior
FROM placed_links LEFT JOIN alignments USING (regions, words, word_position, position);
