-- The pictures that a photo has, in the order in which the text model should read them.
-- Keyworded ones come one for each word in turn, so that every word soon has examples. They
-- alternate with the others, whose keys are digests and so put them in a fair random order.
WITH turns AS (
    SELECT image_id, min(turn) AS turn
    FROM (
        SELECT image_id, row_number() OVER (PARTITION BY key ORDER BY picture_key) AS turn
        FROM statements JOIN files USING (image_id)
    )
    GROUP BY image_id
), present AS (
    SELECT picture_id, picture_key, min(turn) AS turn
    FROM pictures
    JOIN files USING (picture_key, orientation)
    LEFT JOIN turns USING (image_id)
    WHERE analysis = $analysis
    GROUP BY ALL
)
SELECT picture_id
FROM present
ORDER BY row_number() OVER (PARTITION BY turn IS NULL ORDER BY turn, picture_key), picture_id;
