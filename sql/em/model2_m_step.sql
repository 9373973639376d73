-- Model 2's half of the M step. Run it before m_step.sql, while `translation` is the old table.
CREATE OR REPLACE TABLE alignments AS
WITH expected AS (
    SELECT regions, words, word_position, position,
        sum(prior * probability / likelihood) AS count
    FROM links JOIN translation USING (pair) JOIN likelihoods USING (keyword)
    WHERE word_position IS NOT NULL
    GROUP BY ALL
)
SELECT regions, words, word_position, position,
    count / sum(count) OVER (PARTITION BY regions, words, word_position) AS probability
FROM expected;
