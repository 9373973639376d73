-- The fields of one photo's record, in its order, but for those that are shown in another way.
SELECT field, list(value ORDER BY position) AS "values", private
FROM catalog.fields
WHERE image_id = $image_id AND (role ISNULL OR field = 'title')
GROUP BY field, private
ORDER BY min(position);
