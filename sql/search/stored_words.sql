-- What the model stored of one photo, under each word that may be predicted.
SELECT word, probability, internal.region_id($image_id, nullif(region, 0)) AS region_id
FROM (FROM internal.predictions WHERE picture_id = $picture_id) AS predictions
JOIN internal.words ON model_word_id = predictions.word_id AND predicted;
