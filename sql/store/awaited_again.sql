-- How many of a table's names have lost their photo, and have an arrival's picture or bare name.
SELECT count(*)
FROM table_bindings
ANTI JOIN notes USING (table_id, image_id)
WHERE table_id = $table AND listed AND picture_hash IS NOT NULL AND (
    bare_key IN (SELECT unnest($names::UBIGINT[]))
    OR picture_hash IN (SELECT md5(picture_key) FROM files SEMI JOIN arrivals USING (image_id))
);
