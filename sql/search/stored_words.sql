-- What the model stored of one picture.
SELECT word, probability, internal.region_id($image_id, region) AS region_id
FROM internal.word_predictions
JOIN internal.words USING (word_id)
WHERE picture_id = $picture_id;
