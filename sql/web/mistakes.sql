-- A word's worst mistakes on held-out photos: given most surely though it is no keyword, and
-- missed most badly though it is one. Each is `answered` once a person has sided with the model.
WITH worst AS (
    SELECT min(image_id) AS image_id, probability, score, is_keyword
    FROM held_out_predictions
    JOIN catalog.images USING (picture_id)
    WHERE word_id = $trained_id AND (probability >= $cutoff) <> is_keyword
    GROUP BY picture_id, probability, score, is_keyword
)
SELECT image_id, probability, is_keyword, coalesce(present <> is_keyword, false) AS answered
FROM worst
LEFT JOIN (FROM internal.verdicts WHERE word_id = $word_id) USING (image_id)
QUALIFY row_number() OVER (PARTITION BY is_keyword ORDER BY if(is_keyword, score, -score)) <= $count
ORDER BY if(is_keyword, score, -score);
