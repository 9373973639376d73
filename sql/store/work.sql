-- work.duckdb: what the indexer knows. No other process opens this file.
-- Paths are bytes, because file names need not be text.

CREATE SEQUENCE folder_ids;
CREATE SEQUENCE table_ids;
CREATE SEQUENCE image_ids;
CREATE SEQUENCE word_ids;

-- Settings and counters, as JSON.
CREATE TABLE state (name VARCHAR PRIMARY KEY, value VARCHAR NOT NULL);

-- Where images come from: folders of photos, or tables of ready-made blobs.
CREATE TABLE folders (
    folder_id INTEGER DEFAULT nextval('folder_ids'),
    path BLOB NOT NULL,
    holds_tokens BOOLEAN NOT NULL
);

CREATE TABLE keyword_tables (
    table_id INTEGER DEFAULT nextval('table_ids'),
    path BLOB NOT NULL,
    options VARCHAR NOT NULL,
    stamp VARCHAR  -- the table, its options and the set of files when they were last matched
);

-- What each name in a table matched, so that its keywords follow a photo that moves.
CREATE TABLE table_matches (table_id INTEGER, name VARCHAR, image_id BIGINT);

CREATE TABLE files (
    image_id BIGINT NOT NULL,
    folder_id INTEGER NOT NULL,
    relative BLOB NOT NULL,
    stamp VARCHAR NOT NULL,  -- changes with the file or its sidecars
    mounted BOOLEAN NOT NULL,  -- on another drive than its folder, so it may be away
    location BLOB,
    path VARCHAR NOT NULL,
    picture_key VARCHAR NOT NULL,
    orientation UTINYINT NOT NULL,
    width INTEGER,
    height INTEGER,
    taken_at TIMESTAMP,
    camera VARCHAR,
    warning VARCHAR  -- why a sidecar could not be read
);

CREATE TABLE skipped (
    folder_id INTEGER NOT NULL,
    relative BLOB NOT NULL,
    path VARCHAR NOT NULL,
    reason VARCHAR NOT NULL,
    stamp VARCHAR  -- set where a retry is costly: the file is left alone until this changes
);

-- One analysis, shared by copies. `picture_id` is its row in vectors/ANALYSIS/.
CREATE TABLE pictures (
    analysis VARCHAR NOT NULL,
    picture_id INTEGER NOT NULL,
    picture_key VARCHAR NOT NULL,
    orientation UTINYINT NOT NULL
);

CREATE TABLE picture_regions (
    analysis VARCHAR NOT NULL,
    picture_id INTEGER NOT NULL,
    region UTINYINT NOT NULL,
    area FLOAT NOT NULL,
    box_left FLOAT,
    box_top FLOAT,
    box_right FLOAT,
    box_bottom FLOAT,
    outline VARCHAR
);

-- Each time somebody gave an image a word. `table_id` is set where a table did.
CREATE TABLE statements (
    image_id BIGINT NOT NULL,
    source VARCHAR NOT NULL,
    table_id INTEGER,
    key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR
);

-- Captions and dates, from the file (`table_id` is NULL) or from a table.
CREATE TABLE notes (image_id BIGINT NOT NULL, table_id INTEGER, caption VARCHAR, taken_at TIMESTAMP);

CREATE TABLE caption_terms (term VARCHAR NOT NULL, image_id BIGINT NOT NULL);

-- A word that nobody uses any more stays, so that it has its old id if it comes back.
CREATE TABLE words (
    word_id INTEGER NOT NULL,
    key VARCHAR NOT NULL,
    word VARCHAR NOT NULL,
    kind VARCHAR NOT NULL
);

CREATE TABLE runs (
    run_id INTEGER NOT NULL,
    trained_at TIMESTAMP NOT NULL,
    seconds DOUBLE NOT NULL,
    recipe VARCHAR NOT NULL,
    photos BIGINT NOT NULL,
    keyworded BIGINT NOT NULL,
    words INTEGER NOT NULL,
    f1 DOUBLE,
    mean_average_precision DOUBLE,
    settings VARCHAR NOT NULL,
    scores VARCHAR NOT NULL
);

-- Tables of `evaluate`, published as they are.
CREATE SCHEMA results;
