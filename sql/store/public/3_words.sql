-- Public tables, as in `searchengine sql`, the console and index.duckdb: the words.

CREATE VIEW words AS
SELECT
    word_id, word, kind, photos, predicted, calibrated, proposed, cutoff,
    nullif(model_word_id, word_id) AS cluster_word_id,
    support, precision, recall, average_precision
FROM internal.words
LEFT JOIN internal.word_scores USING (word_id);

CREATE VIEW keywords AS
SELECT image_id, word_id, source
FROM catalog.stated_keywords
ANTI JOIN rejections USING (image_id, word_id)
UNION ALL
SELECT image_id, word_id, 'correction' FROM internal.verdicts WHERE present AND source IS NULL;

CREATE VIEW internal.training_keywords AS FROM keywords;

CREATE VIEW internal.word_predictions AS
SELECT picture_id, word_id, probability, rank, region, probability >= cutoff AS found
FROM internal.predictions
JOIN internal.words USING (word_id)
WHERE predicted;
