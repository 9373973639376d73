-- The corrections in force, a row a batch. The caller fills in sql/search/corrections.sql.
SELECT
    batch, made_at, action, word, value,
    count(path) AS photos,
    coalesce(min(image_id, 6), []) AS image_ids,
    count(*) FILTER (photo_is_gone) AS gone,
    coalesce(min(path, 20) FILTER (photo_is_gone), []) AS gone_paths
FROM ({corrections})
GROUP BY ALL
HAVING gone > 0 OR NOT $only_gone
ORDER BY made_at DESC
LIMIT $limit OFFSET $offset;
