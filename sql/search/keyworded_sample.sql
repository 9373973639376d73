-- An even sample of the analysed photos to which a file, table, folder or caption gives words.
SELECT image_id, picture_id
FROM images
SEMI JOIN catalog.stated_keywords USING (image_id)
WHERE picture_id NOTNULL
ORDER BY hash(image_id)
LIMIT $count;
