-- One model's annotations of a run of pictures, in the attached database `segment`.
-- The tables of staging.sql hold what the model said.

CREATE TABLE segment.regions AS
SELECT
    picture_id, region, blob_id, area, box_left, box_top, box_right, box_bottom, outline,
    word_id, probability, merged_into
FROM staged_regions
JOIN picture_regions USING (picture_id, region)
WHERE analysis = getvariable('analysis')
ORDER BY picture_id, region;

-- Sorted by word, so that a search reads only its own rows. `area`, `x` and `y` are percentages
-- that say how large the word is and where: over the regions that it names, or else the one that
-- earned it.
CREATE TABLE segment.predictions AS
WITH named AS (
    SELECT
        picture_id,
        word_id,
        sum(area) AS area,
        weighted_avg(box_left + box_right, area) AS across,
        weighted_avg(box_top + box_bottom, area) AS down
    FROM segment.regions
    GROUP BY picture_id, word_id
)
SELECT
    p.*,
    (100 * coalesce(named.area, earned.area))::UTINYINT AS area,
    (50 * coalesce(across, box_left + box_right))::UTINYINT AS x,
    (50 * coalesce(down, box_top + box_bottom))::UTINYINT AS y
FROM staged_predictions AS p
LEFT JOIN named USING (picture_id, word_id)
LEFT JOIN segment.regions AS earned ON earned.picture_id = p.picture_id AND earned.region = p.region
ORDER BY p.word_id, p.picture_id;

-- Sorted by blob: the inverted index from which a search for similar regions starts.
CREATE TABLE segment.region_blobs AS FROM staged_blobs ORDER BY blob_id, picture_id, region;

DROP TABLE staged_predictions;
DROP TABLE staged_regions;
DROP TABLE staged_blobs;
