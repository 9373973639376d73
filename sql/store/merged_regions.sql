-- For a model trained with --merge-regions: neighbouring regions of one word, as one.
CREATE VIEW merged_regions AS
SELECT
    internal.region_id(image_id, merged_into) AS region_id, image_id, word_id,
    sum(area) AS area,
    weighted_avg(probability, area) AS probability,
    list(internal.region_id(image_id, region) ORDER BY region) AS parts
FROM internal.regions
JOIN catalog.images USING (picture_id)
JOIN internal.words USING (word_id)
WHERE predicted AND merged_into IS NOT NULL
GROUP BY image_id, merged_into, word_id;
