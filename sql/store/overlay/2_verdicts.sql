-- What people confirmed and rejected.

-- The last thing said of a word on a picture holds, for every copy of it.
-- `source` is set where a file or table gives the word too.
CREATE OR REPLACE TABLE internal.verdicts AS
SELECT image_id, word_id, present, source
FROM (
    SELECT picture_key, key, arg_max(action, number) <> 'reject' AS present
    FROM internal.corrections
    WHERE action IN ('confirm', 'reject', 'region')
    GROUP BY picture_key, key
)
JOIN catalog.images USING (picture_key)
JOIN internal.vocabulary USING (key)
LEFT JOIN catalog.stated_keywords USING (word_id, image_id);
