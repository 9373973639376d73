-- Optional, and changes no result: these settings take a fifth off the time of an iteration.

-- Group by indexing an array for up to 4 million pairs or keywords. The default stops at 4,096.
SET perfect_ht_threshold = 22;

-- The steps read every row and are written in their best order, so planning them is wasted time.
SET VARIABLE unneeded = (
    SELECT string_agg(name, ',')
    FROM duckdb_optimizers()
    WHERE name NOT IN ('statistics_propagation', 'unused_columns', 'column_lifetime', 'cte_inlining')
);
SET disabled_optimizers = getvariable('unneeded');
