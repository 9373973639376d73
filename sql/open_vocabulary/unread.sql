-- The pictures that SigLIP has not read, and the files that hold each.
-- Keys are digests, so the first few in this order are a fair sample of the collection.
SELECT picture_key, orientation, list(location ORDER BY image_id) AS locations
FROM files
ANTI JOIN (FROM pictures WHERE analysis = $siglip) USING (picture_key, orientation)
GROUP BY picture_key, orientation
ORDER BY picture_key, orientation;
