-- The catalog's full-text index, over file names, captions and fields. It is positional, so a
-- phrase or a code such as RPA_1962_0003 is found without reading any text.

-- Without case or accents. Most text is ASCII, and is spared the rest.
CREATE MACRO catalog.folded(text) AS CASE
    WHEN strlen(text) = length(text) THEN lower(text)
    ELSE replace(replace(replace(
        translate(strip_accents(lower(nfc_normalize(text))), 'øłđıς’', 'oldiσ'''),
    'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe')
END;

-- The words of folded text. In a script without spaces each character counts as one.
CREATE MACRO catalog.terms_of(folded) AS CASE
    WHEN strlen(folded) = length(folded) THEN regexp_extract_all(folded, '[a-z0-9]+')
    ELSE regexp_extract_all(
        regexp_replace(folded, '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]', ' \0 ', 'g'),
        '[\pL\pN]+'
    )
END;

CREATE TEMP VIEW searched_texts AS
SELECT image_id, field, role, private, value FROM catalog.fields
UNION ALL
SELECT image_id, 'file', 'name', false, parse_filename(path) FROM catalog.images
UNION ALL
SELECT image_id, 'caption', 'caption', false, caption
FROM catalog.images
ANTI JOIN (SELECT image_id, value AS caption FROM catalog.fields WHERE role = 'caption')
    USING (image_id, caption)
WHERE caption IS NOT NULL
UNION ALL
-- A library heading is taken apart into keywords, and is still found whole.
SELECT DISTINCT image_id, 'heading', 'heading', false, written FROM statements WHERE written IS NOT NULL;

CREATE TABLE catalog.text_fields AS
SELECT row_number() OVER (ORDER BY field, role)::INTEGER AS field_id, field, role, private
FROM (SELECT DISTINCT field, role, private FROM searched_texts);

-- Each distinct text is split once. Positions run on from text to text, with a gap between.
CREATE TEMP TABLE split_texts AS
SELECT *, (sum(len(terms) + 3) OVER (ROWS UNBOUNDED PRECEDING) - len(terms))::UINTEGER AS start
FROM (
    SELECT value, uses, catalog.terms_of(folded) AS terms
    FROM (
        SELECT value, uses, catalog.folded(value) AS folded
        FROM (SELECT value, count(*) AS uses FROM searched_texts GROUP BY value)
    )
);

CREATE TABLE catalog.terms AS
SELECT term, row_number() OVER (ORDER BY term)::INTEGER AS term_id, uses
FROM (
    SELECT term, sum(uses)::BIGINT AS uses
    FROM (SELECT unnest(terms) AS term, uses FROM split_texts)
    GROUP BY term
)
ORDER BY term;

-- `length` is the number of terms in the text, which tells a whole value from a part.
CREATE TABLE catalog.postings AS
WITH uses AS (
    SELECT image_id, field_id, text_fields.private, start
    FROM searched_texts AS texts
    JOIN catalog.text_fields ON text_fields.field = texts.field
        AND text_fields.private = texts.private
        AND text_fields.role IS NOT DISTINCT FROM texts.role
    JOIN (SELECT value, start FROM split_texts) USING (value)
), placed AS (
    SELECT
        start,
        unnest(terms) AS term,
        (start + generate_subscripts(terms, 1))::UINTEGER AS position,
        least(len(terms), 255)::UTINYINT AS length
    FROM split_texts
)
SELECT term_id, image_id, position, field_id, length, private
FROM placed
JOIN catalog.terms USING (term)
JOIN uses USING (start)
ORDER BY term_id, image_id, position;

DROP TABLE split_texts;
DROP VIEW searched_texts;

-- A caption is also found by the lemmas of its words.
CREATE TABLE catalog.caption_terms AS
SELECT DISTINCT catalog.folded(term) AS term, image_id FROM caption_terms ORDER BY term, image_id;

-- What a result shows. Indexed and uncompressed, since a page reads 50 scattered rows of it, and
-- each compressed block that they lie in would have to be unpacked whole.
CREATE TABLE catalog.summaries (
    image_id BIGINT PRIMARY KEY,
    path VARCHAR USING COMPRESSION uncompressed,
    identifier VARCHAR USING COMPRESSION uncompressed,
    width INTEGER,
    height INTEGER
);
INSERT INTO catalog.summaries SELECT image_id, path, identifier, width, height FROM catalog.images;

-- Each image's place in the orders that results can take. IMG_9 comes before IMG_10.
CREATE TABLE catalog.names AS
WITH keyed AS (
    SELECT
        image_id, path, taken_at,
        catalog.folded(parse_filename(path)) AS name,
        regexp_replace(regexp_replace(name, '\d+', '0000000000\0', 'g'), '0*(\d{10})', '\1', 'g') AS padded,
        if(isfinite(date_from), date_from, date_to) AS day
    FROM catalog.images
)
SELECT
    image_id,
    name,
    row_number() OVER (ORDER BY padded, image_id)::INTEGER AS by_name,
    row_number() OVER (ORDER BY day NULLS LAST, taken_at NULLS FIRST, image_id)::INTEGER AS by_date,
    row_number() OVER (ORDER BY day DESC NULLS LAST, taken_at DESC, image_id)::INTEGER AS by_newest
FROM keyed
ORDER BY image_id;
