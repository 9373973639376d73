-- Public tables, as in `searchengine sql`, the console and index.duckdb: the words.

CREATE VIEW words AS
SELECT
    words.word_id, word, kind, words.photos, predicted, calibrated, proposed, cutoff,
    nullif(cluster.word_id, words.word_id) AS cluster_word_id,
    support, precision, recall, average_precision, in_doubt, controlled
FROM internal.words
LEFT JOIN internal.spellings AS cluster ON cluster.spelling_id = model_word_id
LEFT JOIN internal.word_scores ON word_scores.word_id = trained_id;

CREATE VIEW spellings AS
SELECT spelling_id, spelling, word_id
FROM internal.spellings
SEMI JOIN internal.words USING (word_id)
WHERE spelling_id IS NOT NULL;

CREATE VIEW narrower_words AS FROM internal.narrower;

CREATE VIEW keywords AS
SELECT image_id, word_id, source
FROM internal.stated_keywords
ANTI JOIN rejections USING (image_id, word_id)
UNION ALL
SELECT image_id, word_id, 'correction' FROM internal.verdicts WHERE present AND source IS NULL;

-- The keywords, with every word above each.
CREATE VIEW internal.training_keywords AS
SELECT image_id, word_id, internal.best_source(source) AS source
FROM (
    FROM keywords
    UNION ALL
    SELECT image_id, narrower.word_id, source
    FROM keywords
    JOIN internal.narrower ON narrower_id = keywords.word_id
)
ANTI JOIN rejections USING (image_id, word_id)
GROUP BY image_id, word_id;

-- The stored predictions, a row a picture and word. `found` says whether one passes its cut-off.
CREATE VIEW internal.word_predictions AS
WITH scored AS NOT MATERIALIZED (
    SELECT predictions.* REPLACE (trained.word_id AS word_id), probability >= cutoff AS found, has_others
    FROM internal.predictions
    JOIN internal.trained_spellings AS trained ON spelling_id = predictions.word_id AND predicted
)
SELECT * EXCLUDE (has_others) FROM scored WHERE NOT has_others
UNION ALL
SELECT * EXCLUDE (has_others)
FROM scored
WHERE has_others
QUALIFY row_number() OVER (PARTITION BY word_id, picture_id ORDER BY found DESC, probability DESC) = 1;
