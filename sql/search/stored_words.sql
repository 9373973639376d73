-- What the model stored of one picture, but for the words that a likely narrower one implies.
WITH stored AS (
    FROM internal.word_predictions WHERE picture_id = $picture_id
)
SELECT word, probability, internal.region_id($image_id, region) AS region_id
FROM stored
JOIN internal.words USING (word_id)
WHERE word_id NOT IN (
    SELECT word_id FROM internal.narrower WHERE narrower_id IN (SELECT word_id FROM stored WHERE found)
);
