-- The catalog is the part of a snapshot that changes with the files, copied from work.duckdb.

-- `name` is as a `folder:` filter compares it.
CREATE TABLE catalog.directories AS
SELECT
    row_number() OVER (ORDER BY directory)::INTEGER AS directory_id,
    directory,
    strip_accents(lower(nfc_normalize(replace(directory, '\', '/')))) || '/' AS name
FROM (SELECT DISTINCT parse_dirpath(path) AS directory FROM files);

-- A table's fields come before the file's. A field that is private anywhere is private everywhere.
CREATE TABLE catalog.fields AS
WITH cells AS (
    SELECT
        image_id,
        unnest(fields, recursive := true),
        generate_subscripts(fields, 1) + 100000 * coalesce(table_id, 10000) AS position
    FROM notes
)
SELECT
    image_id,
    name AS field,
    value,
    name IN (SELECT DISTINCT name FROM cells WHERE private) AS private,
    arg_min_null(role, position) AS role,
    min(position) AS position
FROM cells
GROUP BY image_id, name, value
ORDER BY image_id, position;

-- One step at a time, and with few aggregates of text: those cannot spill to disk, and together
-- they outgrow the memory limit at a million records.
CREATE TEMP TABLE captions AS
WITH counted AS (
    SELECT *, count(*) OVER (PARTITION BY image_id) AS captions
    FROM (SELECT DISTINCT image_id, caption FROM notes WHERE caption IS NOT NULL)
)
SELECT image_id, caption FROM counted WHERE captions = 1
UNION ALL
SELECT image_id, string_agg(caption, chr(10) ORDER BY caption)
FROM counted
WHERE captions > 1
GROUP BY image_id;

CREATE TEMP TABLE identifiers AS
SELECT image_id, value AS identifier
FROM catalog.fields
WHERE role = 'identifier' AND NOT private
QUALIFY rank() OVER (PARTITION BY image_id ORDER BY position, field, value) = 1;

-- A table comes before the file, whose date may be that of the scan.
CREATE TEMP TABLE written AS
SELECT image_id, taken_at, date_text, date_from, date_to
FROM notes
WHERE date_text IS NOT NULL
QUALIFY rank() OVER (
    PARTITION BY image_id
    ORDER BY table_id IS NULL, date_from IS NULL, table_id, date_from, date_text, rowid
) = 1;

-- `row` is the image's place in the arrays of a search.
CREATE TABLE catalog.images AS
SELECT
    image_id, path, width, height,
    if(written.image_id IS NULL, files.taken_at, written.taken_at) AS taken_at,
    camera, caption, picture_id, picture_key, orientation, location, directory_id,
    (row_number() OVER (ORDER BY image_id) - 1)::INTEGER AS row,
    identifier,
    coalesce(written.date_text, files.taken_at::DATE::VARCHAR) AS date_text,
    if(written.image_id IS NULL, files.taken_at::DATE, written.date_from) AS date_from,
    if(written.image_id IS NULL, files.taken_at::DATE, written.date_to) AS date_to
FROM files
JOIN catalog.directories ON directory = parse_dirpath(files.path)
LEFT JOIN captions USING (image_id)
LEFT JOIN identifiers USING (image_id)
LEFT JOIN written USING (image_id)
LEFT JOIN (
    FROM pictures WHERE analysis = getvariable('analysis')
) USING (picture_key, orientation)
ORDER BY image_id;

DROP TABLE captions;
DROP TABLE identifiers;
DROP TABLE written;
