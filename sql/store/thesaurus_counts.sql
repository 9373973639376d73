-- A photo that has two spellings of a word counts once.
UPDATE {schema}.vocabulary
SET photos = counted.photos
FROM (
    SELECT spellings.word_id, count(DISTINCT image_id) AS photos
    FROM catalog.stated_keywords AS stated
    JOIN {schema}.spellings ON spelling_id = stated.word_id AND merged
    GROUP BY spellings.word_id
) AS counted
WHERE vocabulary.word_id = counted.word_id;
