-- The corrections in force, newest first. `image_id` is NULL where the photo has left the index.
SELECT
    batch, made_at, action, word, value, image_id,
    coalesce(found.path, corrections.path) AS path,
    picture_key IS NOT NULL AND image_id IS NULL AS photo_is_gone
FROM internal.corrections
LEFT JOIN (
    SELECT picture_key, min(image_id) AS image_id, arg_min(path, image_id) AS path
    FROM catalog.images
    SEMI JOIN internal.corrections USING (picture_key)
    GROUP BY picture_key
) AS found USING (picture_key)
ORDER BY number DESC;
