-- Each photo with the words that its sidecars may hold. Images made from tokens have no file.

WITH stated AS (
    SELECT image_id, list(word) AS keywords, list(word) FILTER (source = 'table') AS from_tables
    FROM keywords
    JOIN words USING (word_id)
    GROUP BY image_id
), judged AS (
    SELECT
        image_id,
        list(word) FILTER (present) AS confirmed,
        list(word) FILTER (NOT present) AS rejected
    FROM internal.verdicts
    JOIN words USING (word_id)
    GROUP BY image_id
), guessed AS (
    SELECT
        image_id,
        list(word) AS predicted,
        list(word) FILTER (probability >= $least::FLOAT) AS likely
    FROM matches
    WHERE source = 'model' AND narrower_id IS NULL
    GROUP BY image_id
)
SELECT location, keywords, from_tables, confirmed, rejected, predicted, likely
FROM catalog.images
LEFT JOIN stated USING (image_id)
LEFT JOIN judged USING (image_id)
LEFT JOIN guessed USING (image_id)
WHERE location IS NOT NULL
ORDER BY parse_dirpath(path), path
