-- Each stated word in its commonest spelling, with how often it was marked as each kind.
WITH spellings AS (
    SELECT key, word, count(*) FILTER (source <> 'caption') AS chosen, count(*) AS uses
    FROM statements
    GROUP BY key, word
), marks AS (
    SELECT key, histogram(kind) AS hints FROM statements GROUP BY key
)
SELECT key, first(word ORDER BY chosen DESC, uses DESC, word DESC), sum(uses), any_value(hints)
FROM spellings
JOIN marks USING (key)
GROUP BY key;
