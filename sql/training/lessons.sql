-- All that people have said which a model can learn from, a row a picture, word and lesson.

CREATE TABLE internal.lessons AS
WITH learnable AS (
    -- Most words of captions occur once or twice, by chance; a keyword was chosen, however rare.
    -- Words past the 10,000 commonest are found where people gave them, and are not learned.
    SELECT word_id
    FROM internal.words
    -- A text model has something to learn from a rejection alone.
    WHERE wanted AND (
        photos >= CASE WHEN from_captions THEN 4 ELSE 1 END
        OR ($has_text_model AND word_id IN (SELECT word_id FROM rejections))
    )
    ORDER BY photos DESC, word_id
    LIMIT 10000
), said AS (
    SELECT
        image_id,
        word_id,
        CASE source WHEN 'correction' THEN 'confirmed' WHEN 'caption' THEN 'caption' ELSE 'keyword' END
            AS lesson,
        0 AS region
    FROM keywords
    UNION ALL
    SELECT image_id, word_id, 'rejected', 0 FROM rejections
    UNION ALL
    SELECT image_id, word_id, 'region', internal.region_number(region_id) FROM region_labels
)
SELECT DISTINCT picture_id, word_id, lesson, region::UTINYINT AS region
FROM said
JOIN learnable USING (word_id)
JOIN images USING (image_id)
WHERE picture_id IS NOT NULL
ORDER BY ALL;
