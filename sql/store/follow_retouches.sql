-- A retouched photo keeps its id, and is known by its new picture should it leave and come back.
UPDATE table_bindings SET picture_hash = md5(picture_key)
FROM files SEMI JOIN arrivals USING (image_id)
WHERE files.image_id = table_bindings.image_id AND md5(picture_key) <> picture_hash;
