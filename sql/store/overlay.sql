-- People's corrections, laid over a generation. Run again whenever one is made.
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

-- The last thing said of a word on a picture holds, for every copy of it.
-- `source` is set where a file or table gives the word too.
CREATE OR REPLACE TABLE internal.verdicts AS
SELECT image_id, word_id, present, source
FROM (
    SELECT picture_key, key, arg_max(action, number) <> 'reject' AS present
    FROM internal.corrections
    WHERE action IN ('confirm', 'reject', 'region')
    GROUP BY picture_key, key
)
JOIN catalog.images USING (picture_key)
JOIN internal.vocabulary USING (key)
LEFT JOIN catalog.stated_keywords USING (word_id, image_id);

CREATE OR REPLACE TABLE internal.words AS
WITH changes AS (
    SELECT word_id, sum(present::INTEGER - (source IS NOT NULL)::INTEGER) AS change
    FROM internal.verdicts
    GROUP BY word_id
)
SELECT
    word_id, key, word, kind, wanted, from_captions,
    (photos + coalesce(change, 0))::BIGINT AS photos,
    coalesce(wanted AND (visible OR switched_on) AND model_word_id IS NOT NULL, false) AS predicted,
    model_word_id,
    cutoff,
    coalesce(
        taken_over,
        (SELECT (arg_max(scores, run_id) ->> 'calibrated')::BOOLEAN FROM lexicon.runs),
        false
    ) AS calibrated,
    coalesce(NOT taken_over, false) AS proposed,
    coalesce(proposals, 0) AS proposals
FROM internal.vocabulary
LEFT JOIN changes USING (word_id)
LEFT JOIN lexicon.model_words USING (word_id)
LEFT JOIN internal.proposed_words USING (word_id)
WHERE photos > 0 OR change IS NOT NULL OR model_word_id IS NOT NULL
ORDER BY word_id;
