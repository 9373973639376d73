-- Whether one of the words is above another, or two hierarchies together could be too deep.
SELECT
    EXISTS (FROM internal.narrower WHERE word_id IN $word_ids AND narrower_id IN $word_ids)
    OR EXISTS (FROM internal.word_paths WHERE len(path) >= $half_depth);
