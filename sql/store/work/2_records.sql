-- work.duckdb: what tables and tags say of each file, apart from its keywords.

CREATE SEQUENCE table_ids;

CREATE TABLE keyword_tables (
    table_id INTEGER DEFAULT nextval('table_ids'),
    path BLOB NOT NULL,
    options VARCHAR NOT NULL,
    -- The rest is as of its last reading.
    stamp VARCHAR,  -- changes with the table and its options
    described BIGINT DEFAULT 0,  -- rows with keywords or a caption
    summary VARCHAR,  -- which columns were taken for what
    row_count BIGINT DEFAULT 0,
    problems VARCHAR,  -- apart from the rows that match no photo
    has_ambiguous BOOLEAN DEFAULT false
);

-- The picture that each name in a table first matched: see collection/tables/bindings.py.
-- A binding outlives its photo, so that the row is not handed to a namesake.
CREATE TABLE table_bindings (
    table_id INTEGER NOT NULL,
    name_key VARCHAR NOT NULL,
    bare_key UBIGINT,
    rows_key UBIGINT,
    words_key UBIGINT,
    listed BOOLEAN NOT NULL,
    image_id BIGINT,
    picture_hash VARCHAR
);

-- The rows that have never had a photo. Where an index excludes photos, a row may be about one of
-- those, so its `content` is not kept.
CREATE TABLE waiting_rows (
    table_id INTEGER NOT NULL,
    name_key VARCHAR NOT NULL,
    bare_key UBIGINT NOT NULL,
    line BIGINT NOT NULL,
    is_unmatched BOOLEAN NOT NULL,
    content BLOB
);

-- The files that have been read since the tables were last brought up to date.
CREATE TABLE arrivals (image_id BIGINT NOT NULL);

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
