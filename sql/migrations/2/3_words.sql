-- Hierarchies, library headings, kinds in doubt, and captions that are read one at a time.

ALTER TABLE statements ADD COLUMN written VARCHAR;
ALTER TABLE statements ADD COLUMN parents VARCHAR[];
ALTER TABLE words ADD COLUMN in_doubt BOOLEAN DEFAULT false;
ALTER TABLE words ADD COLUMN is_alias BOOLEAN DEFAULT false;
ALTER TABLE words ADD COLUMN basis VARCHAR;

CREATE TABLE read_captions (image_id BIGINT, digest UBIGINT, keywords INTEGER, terms INTEGER);

CREATE TABLE word_settings AS SELECT 'en' AS language, false AS merges_forms;
