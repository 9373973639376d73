-- How corrections change each word's count of photos.

CREATE OR REPLACE TABLE internal.word_changes AS
SELECT
    word_id,
    sum(present::INTEGER - (source IS NOT NULL)::INTEGER)::BIGINT AS change,
    bool_or(present) AS confirmed
FROM internal.verdicts
GROUP BY word_id;
