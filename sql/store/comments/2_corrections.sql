-- Comments on the public tables, as any DuckDB client shows them: people's corrections.

COMMENT ON VIEW rejections IS 'What people said is not there.';
COMMENT ON COLUMN rejections.image_id IS 'See images.';
COMMENT ON COLUMN rejections.word_id IS 'See words.';

COMMENT ON VIEW region_labels IS 'Regions that people named.';
COMMENT ON COLUMN region_labels.region_id IS 'See regions.';
COMMENT ON COLUMN region_labels.image_id IS 'See images.';
COMMENT ON COLUMN region_labels.word_id IS 'See words.';

COMMENT ON VIEW done IS 'Photos that people marked done: their keywords are complete.';
COMMENT ON COLUMN done.image_id IS 'See images.';
