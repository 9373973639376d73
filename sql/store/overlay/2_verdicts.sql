-- What people confirmed, rejected, named and marked done, for the pictures whose corrections have changed.

CREATE OR REPLACE TABLE internal.changed_images AS
SELECT picture_key, picture_id, image_id
FROM catalog.copies
SEMI JOIN internal.changed_pictures USING (picture_key);

-- Made anew rather than emptied, or the planner would still count its deleted rows.
CREATE OR REPLACE TABLE internal.changed_pictures (picture_key VARCHAR);

DELETE FROM internal.verdicts WHERE image_id IN (SELECT image_id FROM internal.changed_images);
DELETE FROM internal.done WHERE image_id IN (SELECT image_id FROM internal.changed_images);
DELETE FROM internal.region_labels WHERE image_id IN (SELECT image_id FROM internal.changed_images);

-- The last thing said of a word on a picture holds, for every copy of it and in any spelling.
-- It is a table so that the next join reads only the keywords of these words and photos.
CREATE OR REPLACE TABLE internal.changed_verdicts AS
SELECT image_id, word_id, arg_max(action, number) <> 'reject' AS present
FROM internal.picture_corrections
JOIN internal.changed_images USING (picture_key)
JOIN internal.spellings USING (key)
WHERE NOT replaced
GROUP BY image_id, word_id;

-- `source` is set where a file or table gives the word too.
INSERT INTO internal.verdicts
SELECT image_id, word_id, present, source
FROM internal.changed_verdicts
LEFT JOIN internal.stated_keywords USING (word_id, image_id);

INSERT INTO internal.done
SELECT image_id
FROM internal.picture_corrections
JOIN internal.changed_images USING (picture_key)
WHERE action IN ('done', 'reopen')
GROUP BY image_id
HAVING arg_max(action, number) = 'done';

-- A name lapses when its word is later rejected on that photo.
INSERT INTO internal.region_labels
SELECT internal.region_id(image_id, region), image_id, word_id
FROM internal.named_regions
JOIN internal.changed_images USING (picture_key, picture_id)
JOIN internal.spellings USING (key)
JOIN internal.changed_verdicts USING (image_id, word_id)
WHERE present;
