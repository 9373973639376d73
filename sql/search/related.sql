-- The words that would narrow a set of results: common among them, and much less so elsewhere.
-- The caller spells out the results' ids.
WITH results AS (
    SELECT image_id, picture_id FROM catalog.images WHERE image_id IN ({image_ids})
), found AS (
    SELECT image_id, word_id FROM keywords SEMI JOIN results USING (image_id)
    UNION
    SELECT image_id, word_id
    FROM internal.word_predictions
    JOIN results USING (picture_id)
    ANTI JOIN rejections USING (image_id, word_id)
    ANTI JOIN done USING (image_id)
    WHERE found
)
SELECT word
FROM (SELECT word_id, count(*) AS shared FROM found GROUP BY word_id)
JOIN internal.words USING (word_id)
WHERE shown
    AND shared BETWEEN 2 AND 0.95 * (SELECT count(*) FROM results)
    AND NOT list_contains($asked, word_id)
ORDER BY shared / (photos + 10) ^ 0.3 DESC, word
LIMIT $count;
