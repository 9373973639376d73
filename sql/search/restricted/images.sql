-- The visible photos, and how often the model suggests each word for them.

CREATE TABLE visible.images AS
SELECT image_id, picture_id FROM catalog.main.images SEMI JOIN visible.chosen USING (image_id)
ORDER BY image_id;

DROP TABLE visible.chosen;

CREATE TABLE visible.proposals AS
SELECT word_id, count(*) AS proposals
FROM memory.internal.word_predictions
SEMI JOIN visible.images USING (picture_id)
WHERE found
    AND (SELECT guesses FROM visible.settings)
    AND word_id IN (SELECT word_id FROM memory.internal.words WHERE proposed)
GROUP BY word_id;
