-- Public tables, as in `searchengine sql`, the console and index.duckdb: the photos and their records.

CREATE VIEW images AS
SELECT
    image_id, path, width, height, taken_at, camera, caption, picture_id,
    identifier, date_text, date_from, date_to
FROM catalog.images;

CREATE VIEW fields AS SELECT image_id, field, value FROM catalog.fields;

CREATE VIEW skipped AS FROM catalog.skipped;
