-- corrections.sqlite. Rows are added and never changed; store/corrections.py describes the columns.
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
    UNIQUE (batch, position)
)
