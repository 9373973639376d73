-- Where the regions that people gave a word are, and how large, in percent of the photo.
SELECT
    image_id,
    100 * sum(area) AS area,
    50 * weighted_avg(box_left + box_right, area) AS x,
    50 * weighted_avg(box_top + box_bottom, area) AS y
FROM region_labels AS labels
JOIN regions USING (region_id, image_id)
WHERE labels.word_id = ?
GROUP BY image_id
