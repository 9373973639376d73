-- The vocabulary for export. A kind in doubt is left out, so that it stays a question.
WITH parents AS (
    SELECT narrower_id AS word_id, list(word ORDER BY key) AS broader
    FROM internal.narrower
    JOIN internal.words USING (word_id)
    WHERE direct
    GROUP BY narrower_id
), others AS (
    SELECT word_id, list(spelling ORDER BY spellings.key) AS synonyms
    FROM internal.spellings
    JOIN internal.words USING (word_id)
    WHERE spellings.key <> words.key AND spellings.key <> words.key || '.'
    GROUP BY word_id
)
SELECT
    word, coalesce(broader, []) AS broader, coalesce(synonyms, []) AS synonyms,
    CASE WHEN NOT in_doubt THEN kind END AS kind, photos
FROM internal.words
LEFT JOIN parents USING (word_id)
LEFT JOIN others USING (word_id)
WHERE (shown AND photos > 0) OR controlled OR broad
ORDER BY key;
