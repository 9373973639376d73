-- Where the corrections in force are loaded for overlay.sql.

CREATE OR REPLACE TABLE internal.corrections (
    number INTEGER,
    action VARCHAR,
    key VARCHAR,
    word VARCHAR,
    apparent_kind VARCHAR,
    value VARCHAR,
    picture_key VARCHAR,
    path VARCHAR,
    batch VARCHAR,
    made_at VARCHAR
);

CREATE OR REPLACE TABLE internal.named_regions (picture_id INTEGER, region UTINYINT, key VARCHAR);
