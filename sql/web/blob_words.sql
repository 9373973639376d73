-- A blob's row of the translation table, beside the share that EM started from.
WITH start AS (
    SELECT word_id, count / sum(count) OVER () AS share FROM cooccurrence WHERE blob_id = $blob_id
)
SELECT word, probability, coalesce(share, 0) AS before_em
FROM translation
JOIN words USING (word_id)
LEFT JOIN start USING (word_id)
WHERE blob_id = $blob_id
ORDER BY probability DESC, word
LIMIT 12;
