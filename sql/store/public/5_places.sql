-- Public tables, as in `searchengine sql`, the console and index.duckdb: where in a photo a word is.

-- Segments hold the place that the model gave. Where a person named a region, the photo's places
-- are worked out again: that region bears the person's word and no other, beside the regions that
-- the model named, or else the one that earned the word.
CREATE VIEW places AS
WITH relabelled AS (
    SELECT
        image_id, picture_id, region, area, box_left, box_top, box_right, box_bottom,
        labels.word_id IS NOT NULL AS is_label,
        coalesce(labels.word_id, spellings.word_id) AS word_id
    FROM (SELECT image_id, picture_id FROM catalog.images SEMI JOIN region_labels USING (image_id))
    JOIN internal.regions USING (picture_id)
    LEFT JOIN internal.spellings ON spelling_id = regions.word_id
    LEFT JOIN (SELECT region_id, word_id FROM region_labels) AS labels
        ON region_id = internal.region_id(image_id, region)
), earning AS (
    SELECT earned.* REPLACE (predictions.word_id AS word_id)
    FROM internal.word_predictions AS predictions
    JOIN relabelled AS earned USING (picture_id, region)
    -- Away from the region that a person chose for the word, it was a mistake.
    WHERE NOT is_label AND NOT EXISTS (
        FROM relabelled AS named
        WHERE named.image_id = earned.image_id AND named.word_id = predictions.word_id AND (
            NOT named.is_label
            OR named.box_left > earned.box_right OR named.box_right < earned.box_left
            OR named.box_top > earned.box_bottom OR named.box_bottom < earned.box_top
        )
    )
)
SELECT image_id, word_id, area, x, y
FROM internal.word_predictions
JOIN catalog.images USING (picture_id)
ANTI JOIN region_labels USING (image_id)
UNION ALL
SELECT
    image_id,
    word_id,
    (100 * sum(area))::UTINYINT,
    (50 * weighted_avg(box_left + box_right, area))::UTINYINT,
    (50 * weighted_avg(box_top + box_bottom, area))::UTINYINT
FROM (FROM relabelled WHERE word_id IS NOT NULL UNION FROM earning)
GROUP BY image_id, word_id;

-- The backlog. A confirmed word or two do not finish a photo; marking it done does.
-- Nor does a title that stands in for a caption: a catalogue gives every photo one.
CREATE VIEW internal.untagged AS
SELECT image_id
FROM catalog.images
ANTI JOIN (FROM keywords WHERE source NOT IN ('correction', 'caption')) USING (image_id)
ANTI JOIN done USING (image_id)
ANTI JOIN (
    SELECT image_id, caption FROM catalog.images WHERE caption IS NOT NULL
    EXCEPT
    SELECT image_id, value FROM catalog.fields WHERE field = 'title'
) USING (image_id);

CREATE VIEW internal.suggested AS
SELECT DISTINCT image_id
FROM internal.word_predictions
JOIN catalog.images USING (picture_id)
ANTI JOIN internal.training_keywords USING (image_id, word_id)
ANTI JOIN rejections USING (image_id, word_id)
ANTI JOIN done USING (image_id)
WHERE found;
