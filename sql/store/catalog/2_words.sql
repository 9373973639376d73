-- The catalog's words as they were written, and the photos that people gave them to.
-- Here each spelling has its own `word_id`; the thesaurus makes words of them.

-- A word given in several ways keeps its most deliberate source.
CREATE TABLE catalog.stated_keywords AS
SELECT
    word_id,
    image_id,
    arg_min(source, list_position(['file', 'table', 'correction', 'folder', 'caption'], source)) AS source
FROM statements
JOIN words USING (key)
GROUP BY word_id, image_id
ORDER BY word_id, image_id;

CREATE TABLE catalog.written AS
SELECT DISTINCT image_id, word_id AS spelling_id, coalesce(written, statements.word) AS written
FROM statements
JOIN words USING (key)
WHERE source <> 'caption'
ORDER BY image_id;

CREATE TABLE catalog.vocabulary AS
SELECT
    word_id, key, word, kind, in_doubt, is_alias,
    coalesce(from_captions, false) AS from_captions,
    coalesce(photos, 0) AS photos
FROM words
LEFT JOIN (
    SELECT word_id, bool_and(source = 'caption') AS from_captions, count(*) AS photos
    FROM catalog.stated_keywords
    GROUP BY word_id
) USING (word_id)
ORDER BY word_id;

CREATE TABLE catalog.tag_hierarchy AS
SELECT key, parent, count(*) AS uses
FROM (SELECT key, unnest(parents) AS parent FROM statements)
WHERE parent IN (SELECT key FROM words)
GROUP BY key, parent;

CREATE TABLE catalog.word_settings AS FROM word_settings;
