-- Every table and view of the whole snapshot, and the schema that takes its namesake.
SELECT
    database_name || '.' || schema_name AS source,
    CASE WHEN database_name = 'memory' THEN schema_name ELSE database_name || '_views' END AS target,
    table_name AS name,
    list(column_name) AS columns
FROM duckdb_columns()
WHERE NOT internal AND (database_name, schema_name) IN (
    ('memory', 'main'), ('memory', 'internal'), ('catalog', 'main'), ('lexicon', 'main')
)
GROUP BY database_name, schema_name, table_name
ORDER BY target <> 'main';  -- Views in `internal` name those of `main`.
