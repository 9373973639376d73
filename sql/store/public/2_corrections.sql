-- Public tables, as in `searchengine sql`, the console and index.duckdb: people's corrections.

CREATE VIEW rejections AS SELECT image_id, word_id FROM internal.verdicts WHERE NOT present;

CREATE VIEW done AS FROM internal.done;

-- A name lapses when its word is later rejected on that photo.
CREATE VIEW region_labels AS
SELECT internal.region_id(image_id, region) AS region_id, image_id, word_id
FROM internal.named_regions
JOIN catalog.copies USING (picture_key, picture_id)
JOIN internal.spellings USING (key)
ANTI JOIN rejections USING (image_id, word_id);
