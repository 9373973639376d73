-- The public tables and their columns, with comments, for the console.
SELECT
    view_name AS name,
    any_value(views.comment) AS comment,
    list({name: column_name, type: data_type, comment: columns.comment} ORDER BY column_index) AS columns
FROM duckdb_views() AS views
JOIN duckdb_columns() AS columns ON table_oid = view_oid
WHERE views.database_name = 'memory' AND views.schema_name = 'main' AND NOT views.internal
GROUP BY view_name
ORDER BY view_name;
