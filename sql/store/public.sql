-- What users see, in `searchengine sql`, the console and index.duckdb.
-- Segments hold a row a picture; these views give each copy of it its own.
-- A region's id is its image's id times 1,000 plus its number there.

CREATE VIEW images AS
SELECT image_id, path, width, height, taken_at, camera, caption, picture_id FROM catalog.images;

CREATE VIEW words AS
SELECT
    word_id, word, kind, photos, predicted, calibrated, proposed, cutoff,
    nullif(model_word_id, word_id) AS cluster_word_id,
    support, precision, recall, average_precision
FROM internal.words
LEFT JOIN internal.word_scores USING (word_id);

CREATE VIEW rejections AS SELECT image_id, word_id FROM internal.verdicts WHERE NOT present;

CREATE VIEW keywords AS
SELECT image_id, word_id, source
FROM catalog.stated_keywords
ANTI JOIN rejections USING (image_id, word_id)
UNION ALL
SELECT image_id, word_id, 'correction' FROM internal.verdicts WHERE present AND source IS NULL;

CREATE VIEW regions AS
SELECT
    image_id * 1000 + region AS region_id, image_id, blob_id, area,
    box_left, box_top, box_right, box_bottom, outline,
    words.word_id,
    CASE WHEN words.word_id IS NOT NULL THEN probability END AS probability
FROM internal.regions
JOIN catalog.images USING (picture_id)
LEFT JOIN internal.words ON words.word_id = regions.word_id AND predicted;

CREATE VIEW region_blobs AS
SELECT image_id * 1000 + region AS region_id, blob_id, weight
FROM internal.region_blobs
JOIN catalog.images USING (picture_id);

-- A name lapses when its word is later rejected on that photo.
CREATE VIEW region_labels AS
SELECT image_id * 1000 + region AS region_id, image_id, word_id
FROM internal.named_regions
JOIN catalog.images USING (picture_id)
JOIN internal.words USING (key)
ANTI JOIN rejections USING (image_id, word_id);

CREATE VIEW annotations AS
SELECT image_id, word_id, probability, rank, image_id * 1000 + region AS region_id
FROM internal.predictions
JOIN internal.words USING (word_id)
JOIN catalog.images USING (picture_id)
WHERE predicted AND (rank <= 5 OR probability >= cutoff);

CREATE VIEW skipped AS FROM catalog.skipped;

CREATE VIEW runs AS FROM lexicon.runs;
