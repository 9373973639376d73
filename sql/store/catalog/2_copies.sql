-- The images in order of picture, so that a correction finds its photos without a full scan.

CREATE TABLE catalog.copies AS
SELECT picture_key, image_id, orientation, picture_id FROM catalog.images ORDER BY picture_key;
