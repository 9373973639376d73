-- Forgets what was made of captions that have changed or gone, and lists those to read.

CREATE OR REPLACE TEMP TABLE captioned AS
SELECT image_id, bit_xor(DISTINCT hash(caption, getvariable('language'))) AS digest
FROM notes
WHERE caption IS NOT NULL
GROUP BY image_id;

-- The counts notice rows that went with a file that was read again.
DELETE FROM read_captions
WHERE image_id NOT IN (
    SELECT image_id
    FROM read_captions
    JOIN captioned USING (image_id, digest)
    LEFT JOIN (
        SELECT image_id, count(*) AS n FROM statements WHERE source = 'caption' AND table_id IS NULL GROUP BY image_id
    ) AS stated USING (image_id)
    LEFT JOIN (SELECT image_id, count(*) AS n FROM caption_terms GROUP BY image_id) AS listed USING (image_id)
    WHERE keywords = coalesce(stated.n, 0) AND terms = coalesce(listed.n, 0)
);

DELETE FROM statements WHERE source = 'caption' AND table_id IS NULL AND image_id NOT IN (SELECT image_id FROM read_captions);
DELETE FROM caption_terms WHERE image_id NOT IN (SELECT image_id FROM read_captions);

SELECT DISTINCT image_id, digest, caption
FROM notes
JOIN captioned USING (image_id)
ANTI JOIN read_captions USING (image_id)
WHERE caption IS NOT NULL
ORDER BY ALL;
