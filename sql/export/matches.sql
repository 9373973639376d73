-- A row for each word of each photo, as a search finds them.
-- $least replaces each word's own cut-off only where it is the higher of the two.
-- A word that the text model proposed has no probability to give.

SELECT
    path, word, kind,
    CASE WHEN source <> 'model' OR NOT proposed THEN round(probability::DOUBLE, 4) END AS probability,
    source
FROM matches
JOIN (SELECT word_id, kind, proposed FROM words) USING (word_id)
WHERE matches.probability >= $least::FLOAT AND narrower_id IS NULL
ORDER BY path, probability DESC, word
