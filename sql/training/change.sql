-- How far the lessons have moved from those that the published model was taught.
SELECT
    (SELECT count(*) FROM lexicon.lessons) AS taught,
    (SELECT count(DISTINCT picture_id) FROM lexicon.lessons) AS taught_photos,
    (SELECT count(*) FROM (FROM internal.lessons EXCEPT FROM lexicon.lessons))
    + (SELECT count(*) FROM (FROM lexicon.lessons EXCEPT FROM internal.lessons)) AS changed;
