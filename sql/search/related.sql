-- The words that would narrow a set of results: common among them, and much less so elsewhere.
WITH results AS (
    SELECT image_id, picture_id FROM images WHERE image_id IN (SELECT unnest($image_ids))
), found AS (
    SELECT image_id, word_id FROM keywords SEMI JOIN results USING (image_id)
    UNION
    SELECT image_id, word_id
    FROM internal.predictions
    JOIN results USING (picture_id)
    JOIN internal.words USING (word_id)
    ANTI JOIN rejections USING (image_id, word_id)
    WHERE predicted AND probability >= cutoff
)
SELECT word
FROM (SELECT word_id, count(*) AS shared FROM found GROUP BY word_id)
JOIN internal.words USING (word_id)
WHERE shared BETWEEN 2 AND 0.95 * len($image_ids) AND NOT list_contains($asked, word_id)
ORDER BY shared / (photos + 10) ^ 0.3 DESC, word
LIMIT $count;
