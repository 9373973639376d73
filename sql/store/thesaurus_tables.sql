-- The thesaurus, which store/thesaurus.py fills.

-- A row a word, whether or not it is in use. `photos` is before corrections.
CREATE OR REPLACE TABLE {schema}.vocabulary (
    word_id INTEGER,
    key VARCHAR,
    word VARCHAR,
    kind VARCHAR,
    in_doubt BOOLEAN,
    wanted BOOLEAN,  -- people allow the model to predict it
    switched_on BOOLEAN,  -- a person asked for it to be predicted
    from_captions BOOLEAN,
    controlled BOOLEAN,
    everyday BOOLEAN,  -- it is known to be something that can be seen
    photos BIGINT
);

-- `spelling_id` is the id that the catalog and the model know. `merged` marks those of a word
-- that has several.
CREATE OR REPLACE TABLE {schema}.spellings (
    key VARCHAR, spelling VARCHAR, spelling_id INTEGER, word_id INTEGER, photos BIGINT, merged BOOLEAN
);

-- Each word with every word below it.
CREATE OR REPLACE TABLE {schema}.narrower (word_id INTEGER, narrower_id INTEGER, direct BOOLEAN);

CREATE OR REPLACE TABLE {schema}.word_paths (word_id INTEGER, path VARCHAR[]);

-- What people may type for a word, folded: its spellings, and their singulars, which are not `exact`.
CREATE OR REPLACE TABLE {schema}.names (name VARCHAR, word_id INTEGER, exact BOOLEAN);
