-- The images whose caption has a word in any inflection, or a phrase as it stands.
WITH candidates AS (
    SELECT image_id FROM catalog.caption_terms WHERE term = strip_accents($term)
)
SELECT image_id FROM candidates WHERE $term = $phrase
UNION ALL
SELECT image_id
FROM images
WHERE $term <> $phrase
    AND image_id IN (FROM candidates)
    AND contains(strip_accents(lower(caption)), strip_accents($phrase));
