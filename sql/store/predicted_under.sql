-- What the model scores for a word's other spellings and for the words below it.
SELECT word_id, model_word_id, cutoff, predicted
FROM internal.trained_spellings
WHERE predicted AND (
    (word_id = $word_id AND place > 1)
    OR word_id IN (SELECT narrower_id FROM internal.narrower WHERE word_id = $word_id)
)
ORDER BY word_id, place;
