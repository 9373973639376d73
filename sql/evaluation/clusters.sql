-- Each cluster of words under the id of the word that stands for it, spelled as in the papers.
SELECT model_word_id AS word_id, string_agg(word, ' + ' ORDER BY photos DESC, word) AS words
FROM internal.words
WHERE model_word_id IS NOT NULL
GROUP BY model_word_id
HAVING count(*) > 1;
