-- What a search for each word finds. It reads only public tables, so index.duckdb keeps it a view.

CREATE OR REPLACE VIEW matches AS
WITH found AS (
    SELECT image_id, word_id, 1::FLOAT AS probability, source FROM keywords
    UNION ALL
    SELECT a.image_id, w.word_id, a.probability, 'model'
    FROM annotations AS a
    JOIN words AS w ON coalesce(w.cluster_word_id, w.word_id) = a.word_id
    ANTI JOIN keywords AS k ON k.image_id = a.image_id AND k.word_id = w.word_id
    ANTI JOIN rejections AS r ON r.image_id = a.image_id AND r.word_id = w.word_id
    WHERE w.predicted AND a.probability >= w.cutoff
)
SELECT path, word, probability, source, image_id, word_id
FROM found
JOIN images USING (image_id)
JOIN words USING (word_id);
