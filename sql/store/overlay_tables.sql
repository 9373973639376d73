-- Where the corrections in force are loaded for the files of overlay/.

-- How many entries of the log these tables have taken in.
CREATE OR REPLACE TABLE internal.log_version AS SELECT 0 AS version;

-- A row an entry, numbered in the order in which they were made.
CREATE OR REPLACE TABLE internal.corrections (
    number INTEGER,
    action VARCHAR,
    key VARCHAR,
    word VARCHAR,
    value VARCHAR,
    value_key VARCHAR,
    picture_key VARCHAR,
    path VARCHAR,
    batch VARCHAR,
    made_at VARCHAR,
    author VARCHAR
);

-- A row for each entry and each picture that it is about: its own, and those that retouches made
-- of it. `replaced` marks a region's name that a later name has taken the place of.
CREATE OR REPLACE TABLE internal.picture_corrections (
    number INTEGER,
    action VARCHAR,
    key VARCHAR,
    picture_key VARCHAR,
    orientation UTINYINT,
    outline VARCHAR,
    replaced BOOLEAN
);

CREATE OR REPLACE TABLE internal.named_regions (
    picture_id INTEGER, region UTINYINT, key VARCHAR, picture_key VARCHAR
);

-- The pictures for which overlay/2_verdicts.sql works out the tables below afresh.
CREATE OR REPLACE TABLE internal.changed_pictures (picture_key VARCHAR);

CREATE OR REPLACE TABLE internal.verdicts (
    image_id BIGINT, word_id INTEGER, present BOOLEAN, source VARCHAR
);

CREATE OR REPLACE TABLE internal.done (image_id BIGINT);

CREATE OR REPLACE TABLE internal.region_labels (region_id BIGINT, image_id BIGINT, word_id INTEGER);
