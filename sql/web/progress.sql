-- For each directory, its own photos, and how many of them `is:done` and `is:untagged` find.
WITH counted AS (
    SELECT
        directory_id,
        count(*) AS photos,
        count(*) FILTER (image_id IN (FROM internal.done)) AS done,
        count(*) FILTER (image_id IN (FROM internal.untagged)) AS untagged
    FROM catalog.images
    GROUP BY directory_id
)
SELECT directory, photos, done, untagged FROM counted JOIN catalog.directories USING (directory_id);
