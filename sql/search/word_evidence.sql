-- The pictures that have the model's $word, by people's word or by its own, and how surely.
WITH known AS (SELECT word_id FROM internal.spellings WHERE spelling_id = $word)
SELECT picture_id, 1::FLOAT AS probability
FROM keywords JOIN images USING (image_id)
WHERE word_id IN (FROM known) AND picture_id IS NOT NULL
UNION ALL
SELECT picture_id, probability
FROM internal.predictions
WHERE word_id = $word AND picture_id IN (
    SELECT picture_id FROM images
    WHERE image_id NOT IN (SELECT image_id FROM rejections WHERE word_id IN (FROM known))
);
