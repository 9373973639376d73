-- work.duckdb: what tables and tags say of each file, apart from its keywords.

CREATE SEQUENCE table_ids;

CREATE TABLE keyword_tables (
    table_id INTEGER DEFAULT nextval('table_ids'),
    path BLOB NOT NULL,
    options VARCHAR NOT NULL,
    stamp VARCHAR  -- the table, its options and the set of files when they were last matched
);

-- What each name in a table matched, so that its keywords follow a photo that moves.
CREATE TABLE table_matches (table_id INTEGER, name VARCHAR, image_id BIGINT);

-- Captions and dates, from the file (`table_id` is NULL) or from a table.
CREATE TABLE notes (image_id BIGINT NOT NULL, table_id INTEGER, caption VARCHAR, taken_at TIMESTAMP);
