-- The views of a restricted snapshot that differ from "the rows on visible photos, or none".

CREATE OR REPLACE VIEW internal.narrower AS
FROM memory.internal.narrower
SEMI JOIN visible.words USING (word_id)
WHERE narrower_id IN (SELECT word_id FROM visible.words);

CREATE OR REPLACE VIEW internal.words AS
SELECT words.* REPLACE (
    counted.photos AS photos,
    counted.proposals AS proposals,
    word_id IN (SELECT word_id FROM internal.narrower) AS broad,
    predicted AND guesses AS predicted,
    CASE WHEN guesses THEN model_word_id END AS model_word_id
)
FROM memory.internal.words
JOIN visible.words AS counted USING (word_id)
CROSS JOIN visible.settings;

CREATE OR REPLACE VIEW main.words AS
SELECT word_id, word, kind, photos, predicted, calibrated, proposed, cutoff FROM internal.words;

CREATE OR REPLACE VIEW internal.spellings AS
FROM memory.internal.spellings SEMI JOIN visible.words USING (word_id);

CREATE OR REPLACE VIEW internal.names AS
FROM memory.internal.names SEMI JOIN visible.words USING (word_id);

CREATE OR REPLACE VIEW internal.trained_spellings AS
FROM memory.internal.trained_spellings
SEMI JOIN visible.words USING (word_id)
WHERE (SELECT guesses FROM visible.settings);

CREATE OR REPLACE VIEW catalog_views.images AS
SELECT * REPLACE (parse_filename(path) AS path, NULL::BLOB AS location, 0 AS directory_id)
FROM catalog.main.images
SEMI JOIN visible.images AS shown USING (image_id);

-- A region whose name is hidden is a region without a name.
CREATE OR REPLACE VIEW internal.regions AS
SELECT regions.* REPLACE (named.word_id AS word_id)
FROM memory.internal.regions
SEMI JOIN visible.images USING (picture_id)
LEFT JOIN internal.words AS named ON named.word_id = regions.word_id AND predicted;

-- The terms lead to postings, which are filtered, and are never shown.
CREATE OR REPLACE VIEW catalog_views.terms AS FROM catalog.main.terms;
CREATE MACRO catalog_views.folded(text) AS catalog.main.folded(text);
CREATE MACRO catalog_views.terms_of(folded) AS catalog.main.terms_of(folded);

DROP VIEW catalog_views.text_fields;
CREATE TABLE catalog_views.text_fields AS
FROM catalog.main.text_fields
WHERE NOT private AND (
    role IN ('name', 'heading') OR field = 'caption' OR field IN (SELECT field FROM catalog_views.fields)
);

CREATE OR REPLACE VIEW main.fields AS SELECT image_id, field, value FROM catalog_views.fields;
