-- The pictures in the collection, numbered by shoot: one folder and one day of capture.
SELECT picture_id, min(shoot) AS shoot
FROM (
    SELECT picture_id, dense_rank() OVER (ORDER BY directory_id, taken_at::DATE) AS shoot
    FROM catalog.images
    WHERE picture_id IS NOT NULL
)
GROUP BY picture_id;
