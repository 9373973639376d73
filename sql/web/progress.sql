-- For each directory, its own photos. The caller fills in the condition of `is:untagged`.
WITH counted AS (
    SELECT directory_id, count(*) AS photos, count(*) FILTER (is_done) AS done,
        count(*) FILTER (is_untagged AND NOT is_done) AS untagged
    FROM (
        SELECT
            directory_id,
            image_id IN (SELECT image_id FROM internal.done) AS is_done,
            ({untagged}) AS is_untagged
        FROM catalog.images
    )
    GROUP BY directory_id
)
SELECT directory, photos, done, untagged FROM counted JOIN catalog.directories USING (directory_id);
