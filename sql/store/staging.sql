-- Where batches of annotations gather before they are sorted into a segment.
-- Empty, these tables also give a snapshot without a model its shape.

CREATE TEMP TABLE staged_predictions (
    word_id INTEGER,
    picture_id INTEGER,
    probability FLOAT,
    score FLOAT,
    rank USMALLINT,
    region UTINYINT
);

CREATE TEMP TABLE staged_regions (
    picture_id INTEGER,
    region UTINYINT,
    blob_id INTEGER,
    word_id INTEGER,
    probability FLOAT,
    merged_into UTINYINT
);

CREATE TEMP TABLE staged_blobs (blob_id INTEGER, picture_id INTEGER, region UTINYINT, weight FLOAT);
