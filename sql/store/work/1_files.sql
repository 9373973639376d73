-- work.duckdb is what the indexer knows; no other process opens it. These are its files.
-- Paths are bytes, because file names need not be text.

CREATE SEQUENCE folder_ids;
CREATE SEQUENCE image_ids;

-- Settings and counters, as JSON.
CREATE TABLE state (name VARCHAR PRIMARY KEY, value VARCHAR NOT NULL);

-- Where images come from: folders of photos, or tables of ready-made blobs.
CREATE TABLE folders (
    folder_id INTEGER DEFAULT nextval('folder_ids'),
    path BLOB NOT NULL,
    holds_tokens BOOLEAN NOT NULL,
    named_in VARCHAR  -- the id of the index that was given it; a copy of that has only inherited it
);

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

-- Images that vanished with their whole folder, and get their ids back if it returns.
-- The hashes, of the picture's key and of `relative`, tell nothing of the photo.
CREATE TABLE departed (
    former_id BIGINT NOT NULL,
    picture_hash UBIGINT NOT NULL,
    path_hash UBIGINT NOT NULL,
    is_awaited BOOLEAN NOT NULL  -- its folder stood empty at the last run, so its analysis is kept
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
