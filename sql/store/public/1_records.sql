-- Public tables, as in `searchengine sql`, the console and index.duckdb: the photos and their records.

CREATE VIEW images AS
SELECT image_id, path, width, height, taken_at, camera, caption, picture_id FROM catalog.images;

CREATE VIEW skipped AS FROM catalog.skipped;
