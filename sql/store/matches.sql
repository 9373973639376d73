-- What a search for each word finds. It reads only public tables, so index.duckdb keeps it a view.

CREATE OR REPLACE VIEW matches AS
WITH own AS (
    SELECT image_id, word_id, 1::FLOAT AS probability, source FROM keywords
    UNION ALL
    SELECT a.image_id, w.word_id, a.probability, 'model'
    FROM annotations AS a
    JOIN words AS w ON coalesce(w.cluster_word_id, w.word_id) = a.word_id
    ANTI JOIN rejections AS r ON r.image_id = a.image_id AND r.word_id = w.word_id
    ANTI JOIN done ON done.image_id = a.image_id
    WHERE w.predicted AND a.found
), ways AS (
    SELECT word_id, word_id AS through_id FROM words
    UNION ALL
    SELECT word_id, narrower_id FROM narrower_words
), found AS (
    -- People come before the model, and the word itself before those below it.
    SELECT
        image_id,
        ways.word_id,
        max((source <> 'model', probability, through_id = ways.word_id, source, through_id)) AS best
    FROM own
    JOIN ways ON through_id = own.word_id
    GROUP BY image_id, ways.word_id
)
SELECT
    path, word, best[2] AS probability, best[4] AS source, image_id, word_id,
    nullif(best[5], word_id) AS narrower_id
FROM found
ANTI JOIN rejections USING (image_id, word_id)
JOIN images USING (image_id)
JOIN words USING (word_id);
