-- Each held-out photo that was wrongly given a word, with each keyword that was missed on it.
SELECT words.word, min(image_id) AS image_id
FROM held_out_predictions AS wrong
JOIN held_out_predictions AS missed USING (picture_id)
JOIN internal.words ON words.trained_id = missed.word_id
JOIN catalog.images USING (picture_id)
WHERE wrong.word_id = $trained_id AND wrong.probability >= $cutoff AND NOT wrong.is_keyword
    AND missed.is_keyword AND missed.probability < words.cutoff
GROUP BY words.word, picture_id
ORDER BY image_id
