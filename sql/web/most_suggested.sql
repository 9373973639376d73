-- The words that the model gives to most photos beyond those that people gave them to.
SELECT word_id
FROM matches
WHERE source = 'model'
GROUP BY word_id
ORDER BY count(*) DESC, word_id
LIMIT $count;
