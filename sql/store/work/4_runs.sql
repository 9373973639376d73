-- work.duckdb: trainings and evaluations.

CREATE TABLE runs (
    run_id INTEGER NOT NULL,
    trained_at TIMESTAMP NOT NULL,
    seconds DOUBLE NOT NULL,
    recipe VARCHAR NOT NULL,
    photos BIGINT NOT NULL,
    keyworded BIGINT NOT NULL,
    words INTEGER NOT NULL,
    f1 DOUBLE,
    mean_average_precision DOUBLE,
    settings VARCHAR NOT NULL,
    scores VARCHAR NOT NULL
);

-- Tables of `evaluate`, published as they are.
CREATE SCHEMA results;
