-- Each word, with all that people and the model make of it.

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
