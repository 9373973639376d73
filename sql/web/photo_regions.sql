-- The regions of one picture, each with the name that a person gave it or else the model's.
WITH named AS (
    SELECT region, word
    FROM internal.named_regions
    JOIN internal.spellings USING (key)
    JOIN internal.words USING (word_id)
    WHERE picture_id = $picture_id
        AND word_id NOT IN (SELECT word_id FROM rejections WHERE image_id = $image_id)
), guessed AS (
    -- The model names regions by the spellings that it was trained on. A done photo has no word
    -- but its keywords.
    SELECT spelling_id AS word_id, word, calibrated
    FROM internal.spellings
    JOIN words USING (word_id)
    WHERE predicted
        AND words.word_id NOT IN (SELECT word_id FROM rejections WHERE image_id = $image_id)
        AND ($image_id NOT IN (FROM internal.done)
            OR words.word_id IN (SELECT word_id FROM keywords WHERE image_id = $image_id))
)
SELECT
    internal.region_id($image_id, region) AS region_id,
    coalesce(named.word, guessed.word) AS word,
    CASE WHEN named.word NOTNULL THEN 1 WHEN guessed.word NOTNULL THEN probability END AS probability,
    CASE WHEN named.word NOTNULL THEN 'correction' WHEN guessed.word NOTNULL THEN 'model' END AS source,
    named.word NOTNULL OR guessed.calibrated IS NOT FALSE AS calibrated,
    area, blob_id, box_left, box_top, box_right, box_bottom, outline
FROM (FROM internal.regions WHERE picture_id = $picture_id)
LEFT JOIN named USING (region)
LEFT JOIN guessed USING (word_id)
ORDER BY region;
