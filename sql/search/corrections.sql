-- The corrections in force, newest first. `image_id` is NULL where the photo has left the index.
WITH photos AS (
    SELECT number, image_id, images.path, images.path = corrections.path AS is_in_place
    FROM internal.picture_corrections AS about
    JOIN internal.corrections USING (number)
    JOIN catalog.images ON images.picture_key = about.picture_key
    QUALIFY row_number() OVER (PARTITION BY number ORDER BY is_in_place DESC, image_id) = 1
)
SELECT
    batch, made_at, author, action, word, value, image_id,
    coalesce(photos.path, corrections.path) AS path,
    picture_key IS NOT NULL AND image_id IS NULL AS photo_is_gone
FROM internal.corrections
LEFT JOIN photos USING (number)
ORDER BY number DESC;
