-- All that people have said which a model can learn from, a row a picture, word and kind of label.

CREATE TABLE internal.labels AS
WITH given AS MATERIALIZED (
    FROM internal.training_keywords
), learnable AS (
    -- Most words of captions occur once or twice, by chance; a keyword was chosen, however rare.
    -- Words past the 10,000 commonest are found where people gave them, and are not learned.
    SELECT word_id
    FROM internal.words
    LEFT JOIN (SELECT word_id, count(*) AS uses FROM given GROUP BY word_id) USING (word_id)
    -- A text model has something to learn from a rejection alone.
    WHERE wanted AND (
        uses >= CASE WHEN from_captions THEN 4 ELSE 1 END
        OR ($has_text_model AND word_id IN (SELECT word_id FROM rejections))
    )
    ORDER BY uses DESC, word_id
    LIMIT 10000
), labels AS (
    SELECT
        image_id,
        word_id,
        CASE
            WHEN source = 'correction' THEN 'confirmed'
            WHEN source IN ('caption', 'folder') THEN source
            ELSE 'keyword'
        END AS lesson,
        0 AS region
    FROM given
    UNION ALL
    SELECT image_id, word_id, 'rejected', 0 FROM rejections
    UNION ALL
    SELECT image_id, word_id, 'region', internal.region_number(region_id) FROM region_labels
)
SELECT DISTINCT picture_id, word_id, lesson, region::UTINYINT AS region
FROM (
    FROM labels SEMI JOIN learnable USING (word_id)
    UNION ALL
    -- No word has the id 0.
    SELECT image_id, 0, 'done', 0 FROM internal.done
)
JOIN images USING (image_id)
WHERE picture_id IS NOT NULL
ORDER BY ALL;
