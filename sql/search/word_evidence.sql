-- The pictures that have the model's $word, by people's word or by its own, and how surely.
WITH known AS (
    SELECT word_id FROM internal.spellings WHERE spelling_id = $word
), rejected AS (
    SELECT picture_id FROM rejections JOIN catalog.images USING (image_id) WHERE word_id = (FROM known)
)
SELECT picture_id, 1::FLOAT AS probability
FROM keywords JOIN catalog.images USING (image_id)
WHERE word_id = (FROM known) AND picture_id IS NOT NULL
UNION ALL
SELECT picture_id, probability
FROM internal.predictions ANTI JOIN rejected USING (picture_id)
WHERE word_id = $word;
