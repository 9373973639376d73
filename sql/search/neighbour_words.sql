-- The keywords of some photos that may be suggested for another. The caller spells the photos out.
SELECT DISTINCT image_id, word
FROM keywords
JOIN internal.words USING (word_id)
WHERE image_id IN ({image_ids}) AND wanted AND shown;
