-- The catalog and the model in terms of the thesaurus. This runs again whenever that changes.

CREATE OR REPLACE TABLE internal.merged_spellings AS
SELECT spelling_id, word_id FROM internal.spellings WHERE merged;

CREATE OR REPLACE MACRO internal.best_source(source) AS
arg_min(source, list_position(['file', 'table', 'correction', 'folder', 'caption'], source));

CREATE OR REPLACE VIEW internal.stated_keywords AS
SELECT word_id, image_id, source
FROM catalog.stated_keywords AS stated
ANTI JOIN internal.merged_spellings ON spelling_id = stated.word_id
UNION ALL
SELECT merged.word_id, image_id, internal.best_source(source)
FROM catalog.stated_keywords AS stated
JOIN internal.merged_spellings AS merged ON spelling_id = stated.word_id
GROUP BY merged.word_id, image_id;

CREATE OR REPLACE VIEW internal.written AS
SELECT image_id, spellings.word_id, written
FROM catalog.written
JOIN internal.spellings USING (spelling_id);

-- What the model scores. Spellings that were merged after it was trained each keep their scores
-- and cut-off; `place` 1 is the one that it knows best.
CREATE OR REPLACE TABLE internal.trained_spellings AS
SELECT
    spellings.word_id, spelling_id, model_word_id, cutoff,
    wanted AND (visible OR switched_on) AS predicted,
    row_number() OVER (same ORDER BY spellings.photos DESC, spelling_id) AS place,
    count(*) OVER same > 1 AS has_others
FROM lexicon.model_words
JOIN internal.spellings ON spelling_id = model_words.word_id
JOIN internal.vocabulary ON vocabulary.word_id = spellings.word_id
WINDOW same AS (PARTITION BY spellings.word_id);

CREATE OR REPLACE TABLE internal.uncorrected_words AS
SELECT
    vocabulary.*,
    coalesce(predicted, false) AS predicted,
    spelling_id AS trained_id,
    coalesce(has_others, false) AS merged_since_training,
    model_word_id,
    cutoff,
    coalesce(
        taken_over,
        (SELECT (arg_max(scores, run_id) ->> 'calibrated')::BOOLEAN FROM lexicon.runs),
        false
    ) AS calibrated,
    coalesce(NOT taken_over, false) AS proposed,
    coalesce(proposals, 0) AS proposals,
    word_id IN (SELECT word_id FROM internal.narrower) AS broad
FROM internal.vocabulary
LEFT JOIN (FROM internal.trained_spellings WHERE place = 1) USING (word_id)
LEFT JOIN (SELECT * RENAME (word_id AS spelling_id) FROM internal.proposed_words) USING (spelling_id)
ORDER BY word_id;

CREATE TABLE IF NOT EXISTS internal.word_changes (word_id INTEGER, change BIGINT, confirmed BOOLEAN);

-- Each word, with all that people and the model make of it. A word of captions is `shown` as one
-- of the collection's only if it can be seen.
CREATE OR REPLACE VIEW internal.words AS
SELECT
    * EXCLUDE (change, confirmed) REPLACE (
        photos + coalesce(change, 0) AS photos,
        from_captions AND confirmed IS NOT TRUE AS from_captions
    ),
    NOT from_captions OR confirmed IS TRUE OR predicted OR (wanted AND everyday) AS shown
FROM internal.uncorrected_words
LEFT JOIN internal.word_changes USING (word_id)
WHERE photos > 0 OR change IS NOT NULL OR model_word_id IS NOT NULL OR controlled OR broad;
