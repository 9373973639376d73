-- Records gain their fields, dates become spans, and rows are bound to pictures.

ALTER TABLE notes ADD COLUMN date_text VARCHAR;
ALTER TABLE notes ADD COLUMN date_from DATE;
ALTER TABLE notes ADD COLUMN date_to DATE;
ALTER TABLE notes ADD COLUMN fields STRUCT(name VARCHAR, value VARCHAR, role VARCHAR, private BOOLEAN)[];
ALTER TABLE notes ADD COLUMN rows_key UBIGINT;

ALTER TABLE keyword_tables ADD COLUMN described BIGINT DEFAULT 0;
ALTER TABLE keyword_tables ADD COLUMN summary VARCHAR;
ALTER TABLE keyword_tables ADD COLUMN row_count BIGINT DEFAULT 0;
ALTER TABLE keyword_tables ADD COLUMN problems VARCHAR;
ALTER TABLE keyword_tables ADD COLUMN has_ambiguous BOOLEAN DEFAULT false;

-- Until the tables are read again, which clearing their stamps brings about.
UPDATE notes SET date_text = taken_at::DATE, date_from = taken_at, date_to = taken_at;
UPDATE keyword_tables SET stamp = NULL, described = (
    SELECT count(DISTINCT image_id) FROM statements WHERE table_id = keyword_tables.table_id
);

CREATE TABLE table_bindings (
    table_id INTEGER NOT NULL,
    name_key VARCHAR NOT NULL,
    bare_key UBIGINT,
    rows_key UBIGINT,
    words_key UBIGINT,
    listed BOOLEAN NOT NULL,
    image_id BIGINT,
    picture_hash VARCHAR
);
INSERT INTO table_bindings (table_id, name_key, listed, image_id, picture_hash)
SELECT DISTINCT ON (table_id, name) table_id, md5(name), true, image_id, md5(picture_key)
FROM table_matches JOIN files USING (image_id);
DROP TABLE table_matches;

CREATE TABLE waiting_rows (
    table_id INTEGER NOT NULL,
    name_key VARCHAR NOT NULL,
    bare_key UBIGINT NOT NULL,
    line BIGINT NOT NULL,
    is_unmatched BOOLEAN NOT NULL,
    content BLOB
);

CREATE TABLE arrivals (image_id BIGINT NOT NULL);
