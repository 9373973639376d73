-- Comments on the public tables, as any DuckDB client shows them: the words.

COMMENT ON VIEW words IS 'Every word, with its cut-off and held-out scores.';
COMMENT ON COLUMN words.word_id IS 'Stable and never reused. For the ids of words that were merged into it, see spellings.';
COMMENT ON COLUMN words.word IS 'Its preferred spelling: the one that a person chose, or else the commonest.';
COMMENT ON COLUMN words.kind IS 'thing, person, place, date or workflow. Only things are predicted by default.';
COMMENT ON COLUMN words.photos IS 'How many photos people gave it to.';
COMMENT ON COLUMN words.predicted IS 'Whether the model gives it to other photos.';
COMMENT ON COLUMN words.calibrated IS 'If not, its probabilities only order the photos.';
COMMENT ON COLUMN words.proposed IS 'The text model proposed it, and people have not yet said enough of it to calibrate on.';
COMMENT ON COLUMN words.cutoff IS 'The probability from which a search finds a photo.';
COMMENT ON COLUMN words.cluster_word_id IS 'The word whose predictions it shares, after clustering.';
COMMENT ON COLUMN words.support IS 'Held-out photos that have it as a keyword.';
COMMENT ON COLUMN words.precision IS 'Of the held-out photos that pass the cut-off, the share with this keyword.';
COMMENT ON COLUMN words.recall IS 'Of the held-out photos with this keyword, the share that pass the cut-off.';
COMMENT ON COLUMN words.average_precision IS 'How well held-out photos are ranked for it, 0 to 1.';
COMMENT ON COLUMN words.in_doubt IS 'Its kind is a guess, so it is not predicted until a person has said.';
COMMENT ON COLUMN words.controlled IS 'A term of the thesaurus, which is a word even if no photo has it.';

COMMENT ON VIEW spellings IS 'Every spelling of every word.';
COMMENT ON COLUMN spellings.spelling_id IS 'The word_id that it has when it is not merged.';
COMMENT ON COLUMN spellings.spelling IS 'As it is most often written.';
COMMENT ON COLUMN spellings.word_id IS 'See words.';

COMMENT ON VIEW narrower_words IS 'Each word with every word below it, however far.';
COMMENT ON COLUMN narrower_words.word_id IS 'The broader word; see words.';
COMMENT ON COLUMN narrower_words.narrower_id IS 'The narrower word; see words.';
COMMENT ON COLUMN narrower_words.direct IS 'Whether it is just one level below.';

COMMENT ON VIEW keywords IS 'What people said is there. Never a prediction.';
COMMENT ON COLUMN keywords.image_id IS 'See images.';
COMMENT ON COLUMN keywords.word_id IS 'See words.';
COMMENT ON COLUMN keywords.source IS 'file, table, folder, caption or correction.';

COMMENT ON VIEW matches IS 'What a search for each word finds.';
COMMENT ON COLUMN matches.path IS 'See images.';
COMMENT ON COLUMN matches.word IS 'See words.';
COMMENT ON COLUMN matches.probability IS '1 for a keyword.';
COMMENT ON COLUMN matches.source IS 'model, or the source of the keyword.';
COMMENT ON COLUMN matches.image_id IS 'See images.';
COMMENT ON COLUMN matches.word_id IS 'See words.';
COMMENT ON COLUMN matches.narrower_id IS 'The narrower word through which it was found, or NULL for the word itself.';
