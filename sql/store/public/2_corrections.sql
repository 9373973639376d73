-- Public tables, as in `searchengine sql`, the console and index.duckdb: people's corrections.

CREATE VIEW rejections AS SELECT image_id, word_id FROM internal.verdicts WHERE NOT present;

-- A name lapses when its word is later rejected on that photo.
CREATE VIEW region_labels AS
SELECT internal.region_id(image_id, region) AS region_id, image_id, word_id
FROM internal.named_regions
JOIN catalog.images USING (picture_id)
JOIN internal.words USING (key)
ANTI JOIN rejections USING (image_id, word_id);
