-- A row for each word of each photo, as a search finds them.
-- $least replaces each word's own cut-off only where it is the higher of the two.

SELECT path, word, kind, round(probability::DOUBLE, 4) AS probability, source
FROM matches
JOIN (SELECT word_id, kind FROM words) USING (word_id)
WHERE probability >= $least::FLOAT
ORDER BY path, probability DESC, word
