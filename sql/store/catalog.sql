-- The part of a generation that changes with the files: copied from work.duckdb into `catalog`.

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

-- A word given in several ways keeps its most deliberate source.
CREATE TABLE catalog.stated_keywords AS
SELECT
    word_id,
    image_id,
    arg_min(source, list_position(['file', 'table', 'folder', 'caption'], source)) AS source
FROM statements
JOIN words USING (key)
GROUP BY word_id, image_id
ORDER BY word_id, image_id;

CREATE TABLE catalog.vocabulary AS
SELECT
    word_id, key, word, kind,
    coalesce(from_captions, false) AS from_captions,
    coalesce(photos, 0) AS photos
FROM words
LEFT JOIN (
    SELECT word_id, bool_and(source = 'caption') AS from_captions, count(*) AS photos
    FROM catalog.stated_keywords
    GROUP BY word_id
) USING (word_id)
ORDER BY word_id;

CREATE TABLE catalog.caption_terms AS
SELECT DISTINCT strip_accents(term) AS term, image_id FROM caption_terms ORDER BY term, image_id;

CREATE TABLE catalog.skipped AS SELECT path, reason FROM skipped ORDER BY path;

CREATE TABLE catalog.warnings AS
SELECT path, warning FROM files WHERE warning IS NOT NULL ORDER BY path;

CREATE TABLE catalog.sources AS
SELECT CASE WHEN holds_tokens THEN 'tokens' ELSE 'folder' END AS kind, path FROM folders
UNION ALL
SELECT 'table', path FROM keyword_tables;
