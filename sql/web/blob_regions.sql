-- For each of some blobs, the regions that it is nearest to: how many, and those that belong
-- to it most fully. The caller spells them out.
SELECT blob_id, members, picture_id, region
FROM (
    SELECT
        blob_id,
        count(*) AS members,
        unnest(
            max_by({{picture_id: picture_id, region: region}}, (weight, -picture_id), $count),
            recursive := true
        )
    FROM internal.region_blobs
    SEMI JOIN (FROM internal.regions WHERE blob_id IN ({blobs})) USING (blob_id, picture_id, region)
    SEMI JOIN catalog.images USING (picture_id)
    WHERE blob_id IN ({blobs})
    GROUP BY blob_id
);
