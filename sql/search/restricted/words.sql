-- The visible words. One that people gave only to hidden photos is hidden, whatever the model or
-- the thesaurus makes of it; a word that the text model proposed is nobody's secret.

DELETE FROM visible.words;

INSERT INTO visible.words
WITH given AS (
    SELECT word_id, count(*) AS photos
    FROM memory.main.keywords
    SEMI JOIN visible.images USING (image_id)
    GROUP BY word_id
), broader AS (
    SELECT word_id FROM memory.internal.narrower WHERE narrower_id IN (SELECT word_id FROM given)
)
SELECT word_id, coalesce(given.photos, 0), coalesce(suggested.proposals, 0)
FROM memory.internal.words
LEFT JOIN given USING (word_id)
LEFT JOIN visible.proposals AS suggested USING (word_id)
WHERE given.photos > 0
    OR suggested.proposals > 0
    OR words.photos = 0 AND word_id IN (FROM broader);
