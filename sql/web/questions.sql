-- For each of some photos and words: where the model sees the word, and what a person answered.
-- The caller spells the photos out.
WITH asked AS (
    SELECT image_id, picture_id, picture_key, path, identifier, width, height, word_id, model_word_id, word
    FROM catalog.images, internal.words
    WHERE image_id IN ({image_ids}) AND list_contains($words, word)
), latest AS (
    SELECT about.picture_key, word_id, arg_max(batch, number) AS batch
    FROM internal.picture_corrections AS about
    JOIN internal.spellings USING (key)
    JOIN internal.corrections USING (number)
    WHERE about.picture_key IN (SELECT picture_key FROM asked)
    GROUP BY ALL
)
SELECT
    image_id, word, path, identifier, width, height,
    internal.region_id(image_id, nullif(predictions.region, 0)) AS region_id,
    present AS answer,
    batch
FROM asked
LEFT JOIN internal.verdicts USING (image_id, word_id)
LEFT JOIN latest USING (picture_key, word_id)
LEFT JOIN internal.predictions
    ON predictions.picture_id = asked.picture_id AND predictions.word_id = model_word_id;
