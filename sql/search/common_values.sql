-- The commonest values of the fields whose values recur among some images, whose ids the caller
-- fills in. Spellings that a filter takes for one value are one.
WITH counted AS (
    SELECT field, mode(value) AS value, count(*) AS uses
    FROM (
        SELECT field, value, catalog.folded(value) AS folded
        FROM catalog.fields
        WHERE image_id IN ({image_ids})
            AND role IS NULL AND NOT private AND length(value) <= 80
            AND NOT list_contains($reserved, field)
    )
    GROUP BY field, catalog.terms_of(folded)
), recurring AS (
    SELECT field, sum(uses) / count(*) AS uses_of_a_value
    FROM counted
    WHERE field NOT IN ('title', 'headline')
    GROUP BY field
    HAVING uses_of_a_value >= 1.3 AND count(*) > 1 OR count(*) = 1 AND sum(uses) < len([{image_ids}])
    ORDER BY count(*) > 1 DESC, uses_of_a_value DESC, field
    LIMIT $facets
)
SELECT field, value
FROM counted
SEMI JOIN recurring USING (field)
QUALIFY row_number() OVER (PARTITION BY field ORDER BY uses DESC, value) <= $values
ORDER BY field, uses DESC, value
