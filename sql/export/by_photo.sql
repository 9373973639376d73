-- Each photo with its keywords as the catalogue wrote them, and what people have said of them.
-- Words from captions and folder names are not the catalogue's keywords until they are confirmed.

WITH catalogued AS (
    SELECT image_id, word_id FROM internal.stated_keywords WHERE source IN ('file', 'table')
), as_written AS (
    -- A library heading is written once and stands for several words.
    SELECT image_id, list((written, word_ids) ORDER BY written) AS written
    FROM (
        SELECT image_id, written, list(DISTINCT word_id ORDER BY word_id) AS word_ids
        FROM internal.written
        SEMI JOIN catalogued USING (image_id, word_id)
        GROUP BY image_id, written
    )
    GROUP BY image_id
), additions AS (
    SELECT image_id, list(word_id) AS confirmed
    FROM (
        SELECT image_id, word_id FROM keywords WHERE source = 'correction'
        UNION
        SELECT image_id, word_id FROM internal.verdicts WHERE present
    )
    ANTI JOIN catalogued USING (image_id, word_id)
    GROUP BY image_id
), removals AS (
    SELECT image_id, list(word_id) AS rejected FROM rejections GROUP BY image_id
), named AS (
    SELECT image_id, arg_min(value, position) AS file
    FROM catalog.fields
    WHERE role = 'file'
    GROUP BY image_id
)
SELECT
    image_id, identifier, file, path,
    coalesce(written, []), coalesce(confirmed, []), coalesce(rejected, []),
    image_id IN (FROM internal.done)
FROM catalog.images
LEFT JOIN as_written USING (image_id)
LEFT JOIN additions USING (image_id)
LEFT JOIN removals USING (image_id)
LEFT JOIN named USING (image_id)
ORDER BY path
