-- Comments on the public tables, as any DuckDB client shows them: the photos and their records.

COMMENT ON VIEW images IS 'A row a file. Copies of a photo each have their own.';
COMMENT ON COLUMN images.image_id IS 'Stable, also when the file moves, and never reused.';
COMMENT ON COLUMN images.path IS 'Absolute path. For ready-made blobs, the name in their table.';
COMMENT ON COLUMN images.width IS 'Pixels, upright.';
COMMENT ON COLUMN images.height IS 'Pixels, upright.';
COMMENT ON COLUMN images.taken_at IS 'Capture date, from a table or else the file, if the day is known.';
COMMENT ON COLUMN images.camera IS 'Make and model.';
COMMENT ON COLUMN images.caption IS 'Captions from the file and from tables, one a line.';
COMMENT ON COLUMN images.picture_id IS 'The analysis, which copies share. It changes with the recipe.';
COMMENT ON COLUMN images.identifier IS 'The catalogue''s number, from a table or else the file.';
COMMENT ON COLUMN images.date_text IS 'The date as it was written, such as c. 1994.';
COMMENT ON COLUMN images.date_from IS 'The first day that the date could mean; -infinity if it is open.';
COMMENT ON COLUMN images.date_to IS 'The last day that the date could mean; infinity if it is open.';

COMMENT ON VIEW fields IS 'The cells of each photo''s rows in tables, and the fields in its file. Private ones too.';
COMMENT ON COLUMN fields.image_id IS 'The photo.';
COMMENT ON COLUMN fields.field IS 'The heading in lower case, with _ for each run of other characters.';
COMMENT ON COLUMN fields.value IS 'As written. A field can have several rows for one photo.';

COMMENT ON VIEW skipped IS 'Files that could not be read.';
COMMENT ON COLUMN skipped.path IS 'Absolute path.';
COMMENT ON COLUMN skipped.reason IS 'Why not.';
