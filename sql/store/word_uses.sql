-- Each stated word in its commonest spelling, with how often a field, and how often a heading
-- above it, marked it as each kind.
WITH spellings AS (
    SELECT key, word, count(*) FILTER (source <> 'caption') AS chosen, count(*) AS uses
    FROM statements
    GROUP BY key, word
), marks AS (
    SELECT
        key,
        histogram(kind) FILTER (parents IS NULL AND source <> 'folder') AS hints,
        histogram(kind) FILTER (parents IS NOT NULL OR source = 'folder') AS branches
    FROM statements
    WHERE kind IS NOT NULL
    GROUP BY key
)
SELECT
    key, first(word ORDER BY chosen DESC, uses DESC, word DESC), sum(uses),
    any_value(hints), any_value(branches)
FROM spellings
LEFT JOIN marks USING (key)
GROUP BY key;
