-- The tables in which a name with no photo has an arrival's picture, or its bare name ($1).
SELECT DISTINCT table_id
FROM table_bindings
ANTI JOIN notes USING (table_id, image_id)
WHERE listed AND (
    bare_key IN (SELECT unnest($1::UBIGINT[]))
    OR picture_hash IN (SELECT md5(picture_key) FROM files SEMI JOIN arrivals USING (image_id))
);
