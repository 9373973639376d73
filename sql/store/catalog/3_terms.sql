-- The catalog's full-text index.

CREATE TABLE catalog.caption_terms AS
SELECT DISTINCT strip_accents(term) AS term, image_id FROM caption_terms ORDER BY term, image_id;
