-- Where the catalog's photos came from, and what could not be read.

CREATE TABLE catalog.skipped AS SELECT path, reason FROM skipped ORDER BY path;

CREATE TABLE catalog.warnings AS
SELECT path, warning FROM files WHERE warning IS NOT NULL ORDER BY path;

CREATE TABLE catalog.sources AS
SELECT CASE WHEN holds_tokens THEN 'tokens' ELSE 'folder' END AS kind, path, named_in
FROM folders
UNION ALL
SELECT 'table', path, NULL FROM keyword_tables;
