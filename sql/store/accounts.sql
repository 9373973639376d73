-- accounts.sqlite: who may come in. Times are seconds since 1970.

-- `key` is the name as it is compared.
CREATE TABLE IF NOT EXISTS accounts (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

-- A browser that is signed in. Only the browser holds the token itself.
CREATE TABLE IF NOT EXISTS sessions (
    token_hash TEXT PRIMARY KEY,
    key TEXT NOT NULL,
    expires_at REAL NOT NULL
);

-- Whoever holds the token may see the selection.
CREATE TABLE IF NOT EXISTS links (
    token TEXT PRIMARY KEY,
    selection_id TEXT NOT NULL,
    author TEXT NOT NULL,
    originals INTEGER NOT NULL,
    expires_at REAL NOT NULL
);
