-- Where a word is in each photo that may have it, and how large, in percent of the photo.
-- The caller adds a condition on area, x and y.
WITH named AS (
    SELECT
        image_id,
        100 * sum(area) AS area,
        50 * weighted_avg(box_left + box_right, area) AS x,
        50 * weighted_avg(box_top + box_bottom, area) AS y
    FROM region_labels AS labels
    JOIN regions USING (region_id, image_id)
    WHERE labels.word_id = $word_id
    GROUP BY image_id
), places AS (
    FROM named
    UNION ALL
    SELECT image_id, area, x, y
    FROM internal.predictions
    JOIN images USING (picture_id)
    ANTI JOIN named USING (image_id)
    WHERE word_id = $model_word_id
)
SELECT image_id FROM places
