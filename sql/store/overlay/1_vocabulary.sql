-- People's corrections, laid over a snapshot. The files here run again whenever one is made.
-- `internal.corrections` holds those in force, numbered in the order in which they were made.

-- A word that is new since the last publish has a negative id until the next.
CREATE OR REPLACE TABLE internal.vocabulary AS
WITH given AS (
    SELECT key, arg_min(word, number) AS word, arg_min(apparent_kind, number) AS kind, min(number) AS number
    FROM internal.corrections
    WHERE action IN ('confirm', 'region')
    GROUP BY key
), known AS (
    FROM catalog.vocabulary
    UNION ALL
    SELECT -number, key, word, kind, false, 0 FROM given ANTI JOIN catalog.vocabulary USING (key)
), chosen AS (
    SELECT
        key,
        arg_max(value, number) FILTER (action = 'kind') AS kind,
        arg_max(value, number) FILTER (action = 'predict') = 'yes' AS switched_on
    FROM internal.corrections
    GROUP BY key
)
SELECT
    word_id, key, word,
    coalesce(chosen.kind, known.kind) AS kind,
    coalesce(switched_on, coalesce(chosen.kind, known.kind) = 'thing') AS wanted,
    coalesce(switched_on, false) AS switched_on,
    from_captions AND key NOT IN (SELECT key FROM given) AS from_captions,
    photos
FROM known
LEFT JOIN chosen USING (key);

CREATE OR REPLACE TABLE internal.spellings AS
SELECT key, word AS spelling, word_id AS spelling_id, word_id FROM internal.vocabulary;

CREATE OR REPLACE TABLE internal.narrower (word_id INTEGER, narrower_id INTEGER);
CREATE OR REPLACE TABLE internal.word_paths (word_id INTEGER, path VARCHAR[]);

CREATE OR REPLACE VIEW internal.stated_keywords AS FROM catalog.stated_keywords;

CREATE OR REPLACE VIEW internal.written AS
SELECT image_id, word_id, word AS written
FROM catalog.stated_keywords
JOIN catalog.vocabulary USING (word_id);
