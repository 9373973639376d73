-- The words directly below one, or those at the top if $parent is NULL; or, with a $text, those
-- with it in a spelling.
SELECT
    word_id, word, kind, in_doubt, photos,
    (SELECT count(*) FROM internal.narrower AS n WHERE n.word_id = words.word_id AND direct) AS narrower,
    (
        SELECT coalesce(list(spelling ORDER BY photos DESC, s.key), [])
        FROM internal.spellings AS s
        WHERE s.word_id = words.word_id AND s.key <> words.key
    ) AS spellings,
    (
        SELECT coalesce(list(above.word ORDER BY above.key), [])
        FROM internal.narrower AS n
        JOIN internal.vocabulary AS above USING (word_id)
        WHERE n.narrower_id = words.word_id AND direct
    ) AS broader
FROM (
    FROM internal.words
    WHERE ((shown AND photos > 0) OR controlled OR broad) AND CASE
        WHEN $text <> '' THEN word_id IN (SELECT word_id FROM internal.names WHERE contains(name, $text))
        WHEN $parent IS NULL THEN word_id NOT IN (SELECT narrower_id FROM internal.narrower)
        ELSE word_id IN (SELECT narrower_id FROM internal.narrower WHERE word_id = $parent AND direct)
    END
    ORDER BY broad DESC, key
    LIMIT $limit OFFSET $offset
) AS words
ORDER BY broad DESC, key;
