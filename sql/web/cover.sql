-- The photo that shows a word best, with the outlines of the word's regions and of other words'.
-- The model is sure of the word there, it is large, and few other words compete for the eye.
WITH candidates AS (
    SELECT image_id, picture_id, merit,
        image_id IN (SELECT image_id FROM keywords WHERE word_id = $word_id) AS is_keyword
    FROM (
        SELECT picture_id, probability * (area + 5) AS merit
        FROM internal.predictions
        WHERE word_id = $model_word_id
        ORDER BY merit DESC, picture_id
        LIMIT 2000
    )
    JOIN catalog.images USING (picture_id)
    WHERE image_id NOT IN (SELECT image_id FROM rejections WHERE word_id = $word_id)
        AND (is_keyword OR (
            image_id NOT IN (FROM internal.done)
            AND (SELECT photos = 0 FROM internal.words WHERE word_id = $word_id)
        ))
    ORDER BY merit DESC, image_id
    LIMIT $count
), rivals AS (
    SELECT picture_id, sum(probability ^ 2) AS rivalry
    FROM internal.predictions
    WHERE picture_id IN (SELECT picture_id FROM candidates) AND word_id <> $model_word_id
    GROUP BY picture_id
), best AS (
    SELECT image_id, picture_id
    FROM candidates
    LEFT JOIN rivals USING (picture_id)
    ORDER BY merit / (0.5 + coalesce(rivalry, 0)) DESC, image_id
    LIMIT 1
)
SELECT
    image_id,
    list(outline) FILTER (word_id = $model_word_id) AS own,
    list(outline) FILTER (word_id NOT IN (0, $model_word_id)) AS others
FROM best
JOIN internal.regions USING (picture_id)
GROUP BY image_id;
