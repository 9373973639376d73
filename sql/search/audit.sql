-- The keywords that the model finds least likely, and the likeliest words that keyworded photos lack.

WITH audited AS (
    SELECT word_id, word, model_word_id, cutoff
    FROM internal.words
    -- A word that stands in a cluster has no probability of its own.
    WHERE predicted AND model_word_id = word_id
), catalogued AS (
    SELECT image_id, word_id FROM keywords WHERE source IN ('file', 'table')
), keyworded AS (
    SELECT image_id, picture_id
    FROM catalog.images
    SEMI JOIN catalogued USING (image_id)
    ANTI JOIN internal.done USING (image_id)
), wrong AS (
    SELECT true AS is_wrong, image_id, word_id, probability, probability AS place
    FROM catalogued
    JOIN keyworded USING (image_id)
    JOIN internal.predictions USING (picture_id, word_id)
    JOIN audited USING (word_id)
    ANTI JOIN internal.verdicts USING (image_id, word_id)
    WHERE probability < least(cutoff, 0.5)
    ORDER BY probability, score, image_id, word_id
    LIMIT $limit
), missing AS (
    SELECT false, image_id, word_id, probability, -probability
    FROM internal.predictions
    JOIN audited USING (word_id)
    JOIN keyworded USING (picture_id)
    -- These include the broader words, which a photo with a narrower one does not lack.
    ANTI JOIN internal.training_keywords USING (image_id, word_id)
    ANTI JOIN internal.verdicts USING (image_id, word_id)
    WHERE probability >= cutoff
    ORDER BY probability DESC, score DESC, image_id, word_id
    LIMIT $limit
)
SELECT is_wrong, image_id, path, word, round(probability::DOUBLE, 4) AS probability
FROM (FROM wrong UNION ALL FROM missing)
JOIN audited USING (word_id)
JOIN catalog.images USING (image_id)
ORDER BY is_wrong, place, image_id, word_id;
