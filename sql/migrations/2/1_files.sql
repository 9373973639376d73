-- With no stamps, the next run reads every photo's tags and every table again.
UPDATE files SET stamp = '';
UPDATE keyword_tables SET stamp = '';

ALTER TABLE folders ADD COLUMN named_in VARCHAR;

CREATE TABLE departed (
    former_id BIGINT NOT NULL,
    picture_hash UBIGINT NOT NULL,
    path_hash UBIGINT NOT NULL,
    is_awaited BOOLEAN NOT NULL
);
