-- The words with a spelling that starts so, and then those with a later part that does.
SELECT {columns}
FROM (
    SELECT word_id, bool_or(starts_with(name, $start)) AS starts
    FROM internal.names
    WHERE exact AND (starts_with(name, $start) OR contains(name, ' ' || $start))
    GROUP BY word_id
)
JOIN internal.words USING (word_id)
WHERE photos > 0 OR predicted OR controlled OR broad
ORDER BY shown DESC, starts DESC, greatest(photos, proposals) DESC, word_id
LIMIT $limit;
