-- A word's worst mistakes on held-out photos: given most surely though it is no keyword, and
-- missed most badly though it is one.
SELECT picture_id, probability, is_keyword
FROM held_out_predictions
WHERE word_id = $word_id AND (probability >= $cutoff) <> is_keyword
QUALIFY row_number() OVER (PARTITION BY is_keyword ORDER BY if(is_keyword, score, -score)) <= $count
ORDER BY if(is_keyword, score, -score);
