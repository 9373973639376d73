-- Things that the collection has, for examples of the query language.
SELECT
    (SELECT coalesce(identifier, parse_filename(path, true)) FROM catalog.images LIMIT 1) AS name,
    (SELECT parse_filename(directory) FROM catalog.directories LIMIT 1 OFFSET 1) AS folder,
    (SELECT year(date_from) FROM catalog.images WHERE year(date_from) >= 1000 LIMIT 1) AS year,
    field,
    value
FROM (SELECT 1)
LEFT JOIN (
    SELECT field, value
    FROM (FROM catalog.fields WHERE role IS NULL AND NOT private LIMIT 1000)
    WHERE length(value) <= 24 AND NOT list_contains($reserved, field)
    GROUP BY field, value
    ORDER BY count(*) DESC, field, value
    LIMIT 1
) ON true
