-- E step. How likely is each keyword, given its photo's blobs and the current table?
-- The keyword came from one of its links with posterior: prior * probability / likelihood.
CREATE OR REPLACE TABLE likelihoods AS
SELECT keyword, sum(prior * probability) AS likelihood
FROM links JOIN translation USING (pair)
GROUP BY keyword;
