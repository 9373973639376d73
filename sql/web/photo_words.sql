-- All that people and the model say of one photo: people's words first, then the likeliest.
-- `found` says whether a search for the word finds the photo, and `written` holds the
-- other spellings under which the catalogue gave it.
WITH given AS (
    SELECT word_id, source
    FROM keywords
    SEMI JOIN (FROM internal.words WHERE shown) USING (word_id)
    WHERE image_id = $image_id
    UNION ALL
    SELECT word_id, 'rejection' FROM rejections WHERE image_id = $image_id
), written AS (
    SELECT word_id, list(DISTINCT written ORDER BY written) AS spellings
    FROM internal.written
    WHERE image_id = $image_id
    GROUP BY word_id
), guessed AS (
    SELECT word_id, probability, rank, region, found AS passes
    FROM internal.word_predictions
    WHERE picture_id = $picture_id
)
SELECT
    word,
    kind,
    proposed,
    coalesce(source, 'model') AS source,
    CASE WHEN source ISNULL THEN probability WHEN source = 'rejection' THEN 0 ELSE 1 END AS probability,
    source NOTNULL OR words.calibrated AS calibrated,
    coalesce(source <> 'rejection', passes) AS found,
    internal.region_id($image_id, region) AS region_id,
    coalesce(list_filter(spellings, lambda each: each <> word), []) AS written
FROM given
FULL JOIN guessed USING (word_id)
JOIN words USING (word_id)
LEFT JOIN written USING (word_id)
WHERE source NOTNULL
    OR ($image_id NOT IN (FROM internal.done) AND ((rank <= 5 AND probability >= 0.05) OR passes))
ORDER BY source ISNULL, 5 DESC, word;
