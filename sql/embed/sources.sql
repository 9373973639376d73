-- What the text model needs to read some pictures: the files that hold each, and its outlines.
WITH outlined AS (
    SELECT picture_id, list(outline ORDER BY region) AS outlines
    FROM picture_regions
    WHERE analysis = $analysis AND picture_id IN (SELECT unnest($pictures))
    GROUP BY picture_id
)
SELECT picture_id, picture_key, orientation, list(location ORDER BY image_id), outlines
FROM outlined
JOIN (FROM pictures WHERE analysis = $analysis) USING (picture_id)
JOIN files USING (picture_key, orientation)
GROUP BY picture_id, picture_key, orientation, outlines
ORDER BY list_position($pictures, outlined.picture_id);
