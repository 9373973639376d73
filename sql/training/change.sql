-- How far the labels have moved from those that the published model was trained on.
SELECT
    (SELECT count(*) FROM lexicon.lessons) AS trained,
    (SELECT count(DISTINCT picture_id) FROM lexicon.lessons) AS trained_photos,
    (SELECT count(*) FROM (FROM internal.labels EXCEPT FROM lexicon.lessons))
    + (SELECT count(*) FROM (FROM lexicon.lessons EXCEPT FROM internal.labels)) AS changed;
