-- work.duckdb: the words that people gave.

CREATE SEQUENCE word_ids;

-- Each time somebody gave an image a word. `table_id` is set where a table did.
CREATE TABLE statements (
    image_id BIGINT NOT NULL,
    source VARCHAR NOT NULL,
    table_id INTEGER,
    key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR,
    written VARCHAR,  -- the library heading that the word is a part of
    parents VARCHAR[]  -- the keys directly above it in the tag's hierarchy
);

CREATE TABLE caption_terms (term VARCHAR NOT NULL, image_id BIGINT NOT NULL);

-- A word that nobody uses any more stays, so that it has its old id if it comes back.
CREATE TABLE words (
    word_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    in_doubt BOOLEAN DEFAULT false,
    is_alias BOOLEAN DEFAULT false,  -- a merge named it before anybody used it
    basis VARCHAR  -- the evidence that its kind was decided on
);

-- What was made of each image's captions, to tell which need reading.
CREATE TABLE read_captions (image_id BIGINT, digest UBIGINT, keywords INTEGER, terms INTEGER);

-- One row. Without `merges_forms`, singular and plural are two words.
CREATE TABLE word_settings AS SELECT 'en' AS language, false AS merges_forms;
