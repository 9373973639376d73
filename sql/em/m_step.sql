-- M step. Add up the posteriors of each pair's links, then scale each blob's row to sum to 1.
-- All links of a pair share its probability, so that is multiplied in after the sum.
CREATE OR REPLACE TABLE translation AS
WITH support AS (
    SELECT pair, sum(prior / likelihood) AS support
    FROM links JOIN likelihoods USING (keyword)
    GROUP BY pair
),
expected AS MATERIALIZED (
    SELECT pair, blob, probability * support AS count
    FROM support JOIN translation USING (pair)
)
SELECT pair, blob, count, if(total > 0, count / total, 0) AS probability
FROM expected JOIN (SELECT blob, sum(count) AS total FROM expected GROUP BY blob) USING (blob);
