-- The pictures that no file has any more, unless their folder may be back by the next run.
DELETE FROM pictures
WHERE (picture_key, orientation) NOT IN (SELECT picture_key, orientation FROM files)
    AND md5_number_lower(picture_key) NOT IN (SELECT picture_hash FROM departed WHERE is_awaited)
RETURNING picture_key, orientation;
