-- A row for each run of `evaluate`. Its tables are named evaluation_* and share its id.
CREATE TABLE IF NOT EXISTS results.evaluations (
    evaluation_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    evaluated_at TIMESTAMP NOT NULL,
    truth VARCHAR,
    masks VARCHAR,
    photos BIGINT,
    f1 DOUBLE,
    mean_average_precision DOUBLE,
    scores VARCHAR NOT NULL
);
