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

-- A photo's record, from its file (`table_id` is NULL) or from a row of a table.
CREATE TABLE notes (
    image_id BIGINT NOT NULL,
    table_id INTEGER,
    caption VARCHAR,
    taken_at TIMESTAMP,
    date_text VARCHAR,
    date_from DATE,
    date_to DATE,
    fields STRUCT(name VARCHAR, value VARCHAR, role VARCHAR, private BOOLEAN)[],
    rows_key UBIGINT  -- a hash of the rows that it came from
);
