-- work.duckdb: the words that people gave.

CREATE SEQUENCE word_ids;

-- Each time somebody gave an image a word. `table_id` is set where a table did.
CREATE TABLE statements (
    image_id BIGINT NOT NULL,
    source VARCHAR NOT NULL,
    table_id INTEGER,
    key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR
);

CREATE TABLE caption_terms (term VARCHAR NOT NULL, image_id BIGINT NOT NULL);

-- A word that nobody uses any more stays, so that it has its old id if it comes back.
CREATE TABLE words (
    word_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR NOT NULL
);
