-- The keywords that the model finds least likely, and the likeliest words that keyworded photos lack.

WITH catalogued AS (
    SELECT image_id, word_id FROM keywords WHERE source IN ('file', 'table')
), keyworded AS (
    SELECT image_id, picture_id
    FROM catalog.images
    SEMI JOIN catalogued USING (image_id)
    ANTI JOIN internal.done USING (image_id)
), unanswered AS NOT MATERIALIZED (
    SELECT image_id, word_id, probability, score, found
    FROM internal.word_predictions
    JOIN keyworded USING (picture_id)
    ANTI JOIN internal.verdicts USING (image_id, word_id)
), wrong AS (
    SELECT true AS is_wrong, image_id, word_id, probability, probability AS place
    FROM unanswered
    SEMI JOIN catalogued USING (image_id, word_id)
    WHERE NOT found OR probability < 0.5
    ORDER BY place, score, image_id, word_id
    LIMIT $limit
), missing AS (
    SELECT false, image_id, word_id, probability, -probability AS place
    FROM unanswered
    -- These include the broader words, which a photo with a narrower one does not lack.
    ANTI JOIN internal.training_keywords USING (image_id, word_id)
    WHERE found OR probability >= 0.5
    ORDER BY place, score DESC, image_id, word_id
    LIMIT $limit
)
SELECT is_wrong, image_id, path, word, round(probability::DOUBLE, 4) AS probability
FROM (FROM wrong UNION ALL FROM missing)
JOIN internal.words USING (word_id)
JOIN catalog.images USING (image_id)
ORDER BY is_wrong, place, image_id, word_id;
