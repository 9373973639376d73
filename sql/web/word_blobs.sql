-- The blobs that translate to a word most surely, small ones counting for less.
SELECT blob_id, probability, size
FROM translation
JOIN blobs USING (blob_id)
WHERE word_id = $model_word_id
    -- Only the codebook that names regions has any to show.
    AND codebook = (SELECT codebook FROM blobs WHERE blob_id = (SELECT blob_id FROM internal.regions LIMIT 1))
ORDER BY probability * size / (size + 10) DESC, blob_id
LIMIT $count;
