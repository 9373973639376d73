-- The held-out photos that have a word or were given it, surest first.
SELECT min(image_id) AS image_id, probability >= $cutoff AS is_given, is_keyword
FROM held_out_predictions
JOIN catalog.images USING (picture_id)
WHERE word_id = $trained_id
GROUP BY picture_id, probability, score, is_keyword
ORDER BY score DESC;
