-- What there is to take back to the catalogue.
SELECT
    (SELECT count(*) FROM catalog.images) AS photos,
    (SELECT count(*) FROM internal.done) AS done,
    count(*) FILTER (present AND NOT catalogued) AS added,
    count(*) FILTER (NOT present AND catalogued) AS removed
FROM (SELECT present, coalesce(source IN ('file', 'table'), false) AS catalogued FROM internal.verdicts)
