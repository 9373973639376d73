-- The surest predictions on photos that nobody keyworded
SELECT image_id, word, round(probability, 2) AS probability, region_id
FROM annotations
JOIN words USING (word_id)
ANTI JOIN keywords USING (image_id)
ORDER BY annotations.probability DESC, image_id
LIMIT 50;

-- What each blob translates to
SELECT blob_id, arg_max(word, probability) AS word, round(max(probability), 2) AS probability
FROM translation
JOIN words USING (word_id)
GROUP BY blob_id
ORDER BY probability DESC
LIMIT 50;

-- The words that the model has added to the most photos
SELECT word, count(*) FILTER (source <> 'model') AS keyworded, count(*) FILTER (source = 'model') AS found
FROM matches
GROUP BY word
HAVING found > 0
ORDER BY found DESC
LIMIT 50;

-- Keywords that go together
SELECT first.word, second.word AS other_word, count(*) AS photos
FROM (FROM keywords JOIN words USING (word_id)) AS first
JOIN (FROM keywords JOIN words USING (word_id)) AS second USING (image_id)
WHERE first.word < second.word
GROUP BY ALL
ORDER BY photos DESC
LIMIT 50;

-- The largest region of each word
SELECT word, arg_max(region_id, area) AS region_id, round(max(area), 2) AS area
FROM regions
JOIN words USING (word_id)
GROUP BY word
ORDER BY word
LIMIT 50;
