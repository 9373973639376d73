-- Pairs of words that are not duplicates: a person said so, or one is above the other.
SELECT first.word_id AS first_id, second.word_id AS second_id
FROM internal.corrections
JOIN internal.spellings AS first USING (key)
JOIN internal.spellings AS second ON second.key = value_key
WHERE action = 'distinct'
UNION ALL
SELECT word_id, narrower_id
FROM internal.narrower
WHERE word_id IN (SELECT unnest($word_ids::INTEGER[])) AND narrower_id IN (SELECT unnest($word_ids::INTEGER[]));
