-- corrections.sqlite. Rows are added and never changed; store/entries.py describes the columns.
CREATE TABLE IF NOT EXISTS corrections (
    action TEXT NOT NULL,
    word TEXT,
    value TEXT,
    picture_key TEXT,
    orientation INTEGER,
    path TEXT,
    batch TEXT NOT NULL,
    position INTEGER NOT NULL,
    made_at TEXT NOT NULL,
    author TEXT,
    UNIQUE (batch, position)
);

CREATE INDEX IF NOT EXISTS by_action ON corrections (action);
CREATE INDEX IF NOT EXISTS by_picture ON corrections (picture_key);
CREATE INDEX IF NOT EXISTS by_time ON corrections (made_at);
