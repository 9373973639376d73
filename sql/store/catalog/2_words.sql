-- The catalog's words, and the photos that people gave them to.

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
