-- The pictures of an analysis that have no vector of their own among SigLIP's yet.
SELECT picture_id, picture_key, orientation
FROM (FROM pictures WHERE analysis = $analysis)
ANTI JOIN (FROM pictures WHERE analysis = $siglip) USING (picture_key, orientation)
ORDER BY picture_id;
