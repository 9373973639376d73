-- The words that the model gives to most pictures.
SELECT word_id
FROM internal.word_predictions
WHERE found
GROUP BY word_id
ORDER BY count(*) DESC, word_id
LIMIT $count;
