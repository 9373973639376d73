-- The table as it stands, by blob and word.
SELECT c.blob, c.word, c.count AS cooccurrence, t.count, t.probability
FROM translation AS t JOIN cooccurrence AS c USING (pair);
