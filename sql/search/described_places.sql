-- Where the regions that show a description are, and how large, in percent of their picture.
SELECT
    picture_id,
    round(100 * sum(area)) AS area,
    round(50 * weighted_avg(box_left + box_right, area)) AS x,
    round(50 * weighted_avg(box_top + box_bottom, area)) AS y
FROM internal.regions
SEMI JOIN (SELECT unnest($pictures) AS picture_id, unnest($regions) AS region) USING (picture_id, region)
GROUP BY picture_id
