-- Each picture that a photo has, and its row among SigLIP's vectors, or -1 if it is not read yet.
SELECT analysed.picture_id, coalesce(seen.picture_id, -1) AS row
FROM (FROM pictures WHERE analysis = $analysis) AS analysed
SEMI JOIN files USING (picture_key, orientation)
LEFT JOIN (FROM pictures WHERE analysis = $siglip) AS seen USING (picture_key, orientation)
ORDER BY analysed.picture_id;
