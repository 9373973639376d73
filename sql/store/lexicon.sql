-- What one training learned, in the attached database `lexicon`.
-- The held-out measures and the refinements' findings stand beside these tables.

CREATE TABLE lexicon.blobs (blob_id INTEGER, codebook INTEGER, size BIGINT, centre FLOAT[]);
CREATE TABLE lexicon.cooccurrence (blob_id INTEGER, word_id INTEGER, count DOUBLE);
CREATE TABLE lexicon.translation (blob_id INTEGER, word_id INTEGER, probability DOUBLE);
CREATE TABLE lexicon.iterations (
    codebook INTEGER,
    iteration INTEGER,
    log_likelihood DOUBLE,
    mutual_information DOUBLE
);

-- A row for each word that the model scores. The members of a cluster share the scores of
-- `model_word_id`; any other word is its own.
CREATE TABLE lexicon.model_words (
    word_id INTEGER,
    model_word_id INTEGER,
    cutoff FLOAT,
    visible BOOLEAN  -- false for a word from captions that cannot be seen, or must not be guessed
);

-- The labels that it was trained on, to tell when enough has changed to train it again. The names
-- are those of every stored model; `lesson` is the kind of label.
CREATE TABLE lexicon.lessons (picture_id INTEGER, word_id INTEGER, lesson VARCHAR, region UTINYINT);
