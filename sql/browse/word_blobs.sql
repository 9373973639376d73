-- The blobs that translate to a word most surely, small ones counting for less.
SELECT blob_id, probability, size
FROM translation
JOIN blobs USING (blob_id)
WHERE word_id = $model_word_id
ORDER BY probability * size / (size + 10) DESC, blob_id
LIMIT $count;
