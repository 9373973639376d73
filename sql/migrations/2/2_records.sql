-- Records gain their fields, and dates become spans.

ALTER TABLE notes ADD COLUMN date_text VARCHAR;
ALTER TABLE notes ADD COLUMN date_from DATE;
ALTER TABLE notes ADD COLUMN date_to DATE;
ALTER TABLE notes ADD COLUMN fields STRUCT(name VARCHAR, value VARCHAR, role VARCHAR, private BOOLEAN)[];
ALTER TABLE notes ADD COLUMN rows_key UBIGINT;

-- Until the tables are read again, which clearing their stamps brings about.
UPDATE notes SET date_text = taken_at::DATE, date_from = taken_at, date_to = taken_at;
UPDATE keyword_tables SET stamp = NULL;
