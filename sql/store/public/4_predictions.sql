-- Public tables, as in `searchengine sql`, the console and index.duckdb: what the model learned and predicts.
-- Segments hold a row a picture; these views give each copy of it its own.

CREATE VIEW regions AS
SELECT
    internal.region_id(image_id, region) AS region_id, image_id, blob_id, area,
    box_left, box_top, box_right, box_bottom, outline,
    words.word_id,
    CASE WHEN words.word_id IS NOT NULL THEN probability END AS probability
FROM internal.regions
JOIN catalog.images USING (picture_id)
LEFT JOIN internal.trained_spellings AS words ON spelling_id = regions.word_id AND predicted;

CREATE VIEW region_blobs AS
SELECT internal.region_id(image_id, region) AS region_id, blob_id, weight
FROM internal.region_blobs
JOIN catalog.images USING (picture_id);

CREATE VIEW annotations AS
SELECT image_id, word_id, probability, rank, internal.region_id(image_id, region) AS region_id, found
FROM internal.word_predictions
JOIN catalog.images USING (picture_id)
WHERE rank <= 5 OR found;

CREATE VIEW runs AS FROM lexicon.runs;
