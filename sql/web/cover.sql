-- The picture that shows a word best: the model is sure of it, and it is large and prominent.
SELECT picture_id
FROM internal.predictions
WHERE word_id = $model_word_id
ORDER BY probability * area / sqrt(rank) DESC, score DESC
LIMIT 20;
