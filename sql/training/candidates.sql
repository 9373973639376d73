-- The words that the text model may propose: those `listed`, by their $keys, and up to $terms of
-- the thesaurus, but for those that people keep from being predicted.
SELECT
    word_id,
    word,
    word_id IN (
        SELECT word_id FROM internal.spellings WHERE key IN (SELECT unnest($keys::VARCHAR[]))
    ) AS listed
FROM internal.vocabulary
WHERE wanted AND word_id > 0 AND (listed OR controlled)
QUALIFY listed OR row_number() OVER (PARTITION BY listed ORDER BY word_id) <= $terms;
