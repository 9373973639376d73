-- A sample of each word's pictures. All words share one order, so that samples overlap as words do.
SELECT word_id, min_by(picture_id, hash(picture_id), $count) AS picture_ids
FROM (
    SELECT DISTINCT word_id, picture_id
    FROM keywords
    JOIN catalog.images USING (image_id)
    WHERE word_id IN (SELECT unnest($word_ids::INTEGER[])) AND picture_id IS NOT NULL
)
GROUP BY word_id;
