-- Counts the entries that are the first to give a word which the catalog lacks.
SELECT count(*)
FROM (SELECT unnest($keys) AS key, unnest($numbers) AS number) AS entry
ANTI JOIN catalog.vocabulary USING (key)
ANTI JOIN (FROM internal.corrections WHERE action IN ('confirm', 'region')) AS earlier
    ON earlier.key = entry.key AND earlier.number < entry.number;
