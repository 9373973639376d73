-- The table that EM starts from. $start is 'cooccurrence', 'uniform' or 'random'.
-- The uniform table gives 1 / $words to every pair; only those that occur together are listed.
CREATE OR REPLACE TABLE translation AS
WITH drawn AS (
    SELECT pair, blob, count,
        if($start = 'random', 1 + hash(blob, word, $seed) % 1000, count) AS weight
    FROM cooccurrence
),
scaled AS (
    SELECT pair, blob, blob_count,
        if($start = 'uniform', 1 / $words, weight / total) AS probability
    FROM drawn
    JOIN (SELECT blob, sum(weight) AS total, sum(count) AS blob_count FROM drawn GROUP BY blob)
        USING (blob)
)
SELECT pair, blob, blob_count * probability AS count, probability FROM scaled;
