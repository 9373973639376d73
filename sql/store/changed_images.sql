-- The images whose regions and annotations in index.duckdb are not those that are published.
CREATE OR REPLACE TEMP TABLE changed_images AS
SELECT image_id
FROM user_copy.images AS copied
FULL JOIN memory.main.images AS published USING (image_id)
WHERE copied.picture_id IS DISTINCT FROM published.picture_id;
