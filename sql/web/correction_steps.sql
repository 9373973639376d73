-- The corrections in force, a row a batch, each with its `parts`: a part is one thing that was
-- said of one or more photos. The caller fills in sql/search/corrections.sql.
WITH entries AS (
    FROM ({corrections}) WHERE $author ISNULL OR author = $author
), steps AS (
    SELECT
        batch, made_at, author,
        count(DISTINCT path) AS photos,
        list_sort(coalesce(list(DISTINCT image_id) FILTER (image_id NOTNULL), []))[:6] AS image_ids,
        count(DISTINCT path) FILTER (photo_is_gone) AS gone,
        list_sort(coalesce(list(DISTINCT path) FILTER (photo_is_gone), []))[:20] AS gone_paths
    FROM entries
    GROUP BY ALL
    HAVING gone > 0 OR NOT $only_gone
    ORDER BY made_at DESC
    LIMIT $limit OFFSET $offset
), parts AS (
    SELECT batch, action, word, value, count(path) AS photos
    FROM entries
    SEMI JOIN steps USING (batch)
    GROUP BY ALL
)
SELECT steps.*, parts, part_count
FROM steps
JOIN (
    SELECT
        batch,
        count(*) AS part_count,
        list({{action: action, word: word, value: value, photos: photos}} ORDER BY action, word)[:24] AS parts
    FROM parts
    GROUP BY batch
) USING (batch)
ORDER BY made_at DESC;
