-- The words that the text model may propose: those of the list, by their $keys, and up to $terms
-- of the thesaurus, but for those that people keep from being predicted.
SELECT word_id
FROM internal.vocabulary
WHERE wanted AND word_id IN (
    SELECT word_id FROM internal.spellings WHERE key IN (SELECT unnest($keys::VARCHAR[]))
)
UNION
(
    SELECT word_id
    FROM internal.vocabulary
    WHERE wanted AND controlled AND word_id > 0
    ORDER BY word_id
    LIMIT $terms
);
