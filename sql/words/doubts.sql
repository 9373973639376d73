-- The words whose kind a person should say, commonest first. A caption's word is worth a question
-- only once it has enough photos to be learned.
SELECT word_id, word, kind, photos
FROM internal.words
WHERE in_doubt AND photos >= CASE WHEN from_captions THEN 4 ELSE 1 END
ORDER BY photos DESC, key;
