-- For each of some blobs, the regions that belong to it most fully. The caller spells them out.
SELECT blob_id, picture_id, region
FROM (
    SELECT
        blob_id,
        unnest(
            max_by({{picture_id: picture_id, region: region}}, (weight, -picture_id), $count),
            recursive := true
        )
    FROM internal.region_blobs
    WHERE blob_id IN ({blobs})
    GROUP BY blob_id
);
