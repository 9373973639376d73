-- The counts that `searchengine status` shows.
SELECT
    (SELECT count(*) FROM images) AS photos,
    (SELECT count(*) FROM images) - (SELECT count(*) FROM internal.untagged) AS tagged,
    (SELECT count(*) FROM words WHERE photos > 0 OR predicted) AS words,
    (SELECT count(*) FROM words WHERE predicted) AS predicted_words,
    (SELECT count(*) FROM internal.corrections) AS corrections,
    (SELECT strftime(arg_max(trained_at, run_id), '%Y-%m-%dT%H:%M:%S') FROM runs) AS trained_at,
    (SELECT arg_max(scores, run_id) FROM runs) AS scores;
