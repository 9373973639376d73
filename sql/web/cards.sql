-- Some photos, with what people have said of them. The caller spells them out.
-- `captioned` are those of the `keywords` that only a caption gives.
WITH given AS (
    SELECT
        image_id,
        list(DISTINCT word ORDER BY word) AS keywords,
        list(word) FILTER (source = 'caption') AS captioned
    FROM keywords
    JOIN internal.words USING (word_id)
    WHERE image_id IN ({image_ids}) AND shown
    GROUP BY image_id
), refused AS (
    SELECT image_id, list(word) AS rejected
    FROM rejections
    JOIN words USING (word_id)
    WHERE image_id IN ({image_ids})
    GROUP BY image_id
)
SELECT
    image_id,
    coalesce(identifier, parse_filename(path, 'both_slash')) AS name,
    width, height, caption, date_text,
    coalesce(keywords, []) AS keywords,
    coalesce(captioned, []) AS captioned,
    coalesce(rejected, []) AS rejected,
    image_id IN (SELECT image_id FROM internal.done) AS is_done
FROM images
LEFT JOIN given USING (image_id)
LEFT JOIN refused USING (image_id)
WHERE image_id IN ({image_ids});
