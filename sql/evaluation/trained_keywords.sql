-- The words that the published model learned from each picture.
SELECT DISTINCT picture_id, word_id
FROM lexicon.lessons
WHERE lesson NOT IN ('rejected', 'done')
ORDER BY ALL;
