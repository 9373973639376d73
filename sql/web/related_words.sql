-- A word's other spellings, and the words directly above and below it.
SELECT
    ARRAY(
        SELECT DISTINCT spelling FROM internal.spellings JOIN internal.words USING (word_id)
        WHERE word_id = $word_id AND spelling <> word ORDER BY spelling LIMIT 20
    ) AS spellings,
    ARRAY(
        SELECT word FROM internal.narrower JOIN internal.words USING (word_id)
        WHERE narrower_id = $word_id AND direct ORDER BY word LIMIT 20
    ) AS broader,
    ARRAY(
        SELECT word FROM internal.narrower JOIN internal.words ON words.word_id = narrower_id
        WHERE narrower.word_id = $word_id AND direct ORDER BY photos DESC, word LIMIT 40
    ) AS narrower;
