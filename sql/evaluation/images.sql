-- The files that have been analysed, for matching against a table or a folder of masks.
SELECT picture_id, location, width, height
FROM catalog.images
WHERE picture_id IS NOT NULL
ORDER BY image_id;
