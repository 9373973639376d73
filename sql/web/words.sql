-- Every word with a verdict on how well it is known. The caller adds conditions and an order.
-- Precision is agreement with keywords that are incomplete, so 60% is a high bar.
SELECT
    *,
    CASE
        WHEN NOT wanted THEN 'not predicted'
        WHEN proposed THEN 'proposed'
        WHEN NOT predicted AND learned THEN 'hard to see'
        WHEN predicted AND support >= 5 AND precision >= 0.6 AND recall >= 0.4 THEN 'trusted'
        WHEN predicted AND support >= 5 AND precision >= 0.35 AND recall >= 0.25 THEN 'worth a look'
        WHEN photos < 50 THEN 'needs examples'
        WHEN NOT predicted OR coalesce(support, 0) < 5 THEN 'not measured yet'
        ELSE 'hard to see'
    END AS verdict
FROM words
JOIN (
    SELECT
        word_id, key, wanted, proposals, trained_id,
        model_word_id NOTNULL AS learned,
        shown AND (photos > 0 OR predicted) AS listed
    FROM internal.words
) USING (word_id)
