-- A blob's row of the translation table, beside the share that EM started from. Spellings that
-- were merged since the training count as one word.
WITH start AS (
    SELECT word_id, count / sum(count) OVER () AS share FROM cooccurrence WHERE blob_id = $blob_id
)
SELECT word, sum(probability) AS probability, coalesce(sum(share), 0) AS before_em
FROM translation
LEFT JOIN start USING (word_id)
JOIN internal.spellings ON spelling_id = translation.word_id
JOIN internal.words ON words.word_id = spellings.word_id
WHERE blob_id = $blob_id
GROUP BY word
ORDER BY probability DESC, word
LIMIT 12;
