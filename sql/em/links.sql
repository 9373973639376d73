-- Lists every way in which a keyword may have come from a blob. Run once, before anything else.
--
-- Reads three tables:
--   photo_blobs (photo, position, blob, weight)   each region's blobs; one of weight 1 if hard
--   photo_words (photo, position, word)           each photo's keywords
--   fixed       (photo, position, word)           regions whose word is known

-- A word that is fixed to regions of a photo comes from those alone, and counts once for each.
-- `total` is the weight of all the blobs that the keyword may have come from.
CREATE OR REPLACE TABLE keywords AS
SELECT (row_number() OVER (ORDER BY word, photo, fixed_to))::INTEGER AS keyword, *
FROM (
    SELECT photo, position, word, NULL AS fixed_to, total
    FROM photo_words
    ANTI JOIN fixed USING (photo, word)
    JOIN (SELECT photo, sum(weight) AS total FROM photo_blobs GROUP BY photo) USING (photo)
    UNION ALL
    SELECT photo, NULL, word, position, sum(weight)
    FROM photo_blobs JOIN (SELECT DISTINCT * FROM fixed) USING (photo, position)
    GROUP BY photo, word, position
);

CREATE OR REPLACE VIEW candidates AS
SELECT keyword, word, photo, b.position, blob, weight, total
FROM photo_blobs AS b JOIN keywords USING (photo)
WHERE weight > 0 AND coalesce(fixed_to = b.position, true);

-- Only pairs that occur together can ever have a probability. Numbering them lets each step
-- join and group on one small integer, which DuckDB does by indexing an array.
CREATE OR REPLACE TABLE cooccurrence AS
SELECT (row_number() OVER (ORDER BY word, blob))::INTEGER AS pair, blob, word, sum(weight) AS count
FROM candidates
GROUP BY word, blob;

-- `prior` is p(a = i): how likely the keyword is to come from this blob, whatever the word is.
CREATE OR REPLACE TABLE links AS
SELECT keyword, pair, position, weight / total AS prior
FROM candidates JOIN cooccurrence USING (blob, word);
