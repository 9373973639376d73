-- The catalog is the part of a snapshot that changes with the files, copied from work.duckdb.

-- `name` is as a `folder:` filter compares it.
CREATE TABLE catalog.directories AS
SELECT
    row_number() OVER (ORDER BY directory)::INTEGER AS directory_id,
    directory,
    strip_accents(lower(nfc_normalize(replace(directory, '\', '/')))) || '/' AS name
FROM (SELECT DISTINCT parse_dirpath(path) AS directory FROM files);

-- `row` is the image's place in the arrays of a search.
CREATE TABLE catalog.images AS
WITH noted AS (
    SELECT
        image_id,
        string_agg(DISTINCT caption, chr(10) ORDER BY caption) AS caption,
        min(taken_at) AS taken_at
    FROM notes
    GROUP BY image_id
)
SELECT
    image_id, path, width, height,
    coalesce(noted.taken_at, files.taken_at) AS taken_at,
    camera, caption, picture_id, picture_key, orientation, location, directory_id,
    (row_number() OVER (ORDER BY image_id) - 1)::INTEGER AS row
FROM files
JOIN catalog.directories ON directory = parse_dirpath(files.path)
LEFT JOIN noted USING (image_id)
LEFT JOIN (
    FROM pictures WHERE analysis = getvariable('analysis')
) USING (picture_key, orientation)
ORDER BY image_id;
