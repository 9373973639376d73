-- The pictures, or regions, that share most blob weight with an example.
-- The caller fills in the grouping keys, and spells out the blobs so that only their rows are read.
SELECT {keys}, sum(region_blobs.weight * wanted.weight) AS shared
FROM internal.region_blobs
JOIN (
    SELECT blob_id, sum(weight) AS weight
    FROM (SELECT unnest($blobs) AS blob_id, unnest($weights) AS weight)
    GROUP BY blob_id
) AS wanted USING (blob_id)
WHERE blob_id IN ({blobs})
GROUP BY {keys}
ORDER BY shared DESC, {keys}
LIMIT $count;
