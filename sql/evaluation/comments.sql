-- What the tables of the held-out report hold. They exist once there is enough data to measure.

COMMENT ON TABLE word_scores IS 'How well each word is known, on photos that the model never saw.';
COMMENT ON COLUMN word_scores.word_id IS 'See words.';
COMMENT ON COLUMN word_scores.examples IS 'Training photos that have the word.';
COMMENT ON COLUMN word_scores.support IS 'Scored photos that have the word.';
COMMENT ON COLUMN word_scores.true_positives IS 'Over the cut-off, and a keyword.';
COMMENT ON COLUMN word_scores.false_positives IS 'Over the cut-off, and not a keyword.';
COMMENT ON COLUMN word_scores.false_negatives IS 'A keyword, and under the cut-off.';
COMMENT ON COLUMN word_scores.precision IS 'At the cut-off; 0 if the word was never given.';
COMMENT ON COLUMN word_scores.recall IS 'At the cut-off.';
COMMENT ON COLUMN word_scores.good IS 'Recall is over 0.4 and precision over 0.15, as in the ECCV paper.';
COMMENT ON COLUMN word_scores.precision_at_five IS 'When each photo is given its best five words.';
COMMENT ON COLUMN word_scores.recall_at_five IS 'When each photo is given its best five words.';
COMMENT ON COLUMN word_scores.average_precision IS 'Of all scored photos, ranked for the word.';

COMMENT ON TABLE word_curves IS 'Up to 25 points of each word''s precision/recall curve.';
COMMENT ON COLUMN word_curves.word_id IS 'See words.';
COMMENT ON COLUMN word_curves.probability IS 'That of the last photo taken.';
COMMENT ON COLUMN word_curves.recall IS 'Of the photos taken so far.';
COMMENT ON COLUMN word_curves.precision IS 'Of the photos taken so far.';

COMMENT ON TABLE confusions IS 'The 8 keywords that each word is most often given in place of.';
COMMENT ON COLUMN confusions.word_id IS 'The word that was wrongly given.';
COMMENT ON COLUMN confusions.keyword_id IS 'The word_id of a keyword missed on the same photo.';
COMMENT ON COLUMN confusions.photos IS 'On how many photos.';

COMMENT ON TABLE threshold_sweep IS 'What one threshold for all words would give.';
COMMENT ON COLUMN threshold_sweep.threshold IS 'A word is given from this probability up.';
COMMENT ON COLUMN threshold_sweep.f1 IS 'Harmonic mean of precision and recall.';
COMMENT ON COLUMN threshold_sweep.precision IS 'Mean over words.';
COMMENT ON COLUMN threshold_sweep.recall IS 'Mean over words.';
COMMENT ON COLUMN threshold_sweep.given IS 'Words given, over all photos.';
COMMENT ON COLUMN threshold_sweep.share_right IS 'Share of all given words that are keywords.';
COMMENT ON COLUMN threshold_sweep.share_found IS 'Share of all keywords that are given.';
COMMENT ON COLUMN threshold_sweep.words_found IS 'Words that are rightly given at least once.';
COMMENT ON COLUMN threshold_sweep.good_words IS 'Words with recall over 0.4 and precision over 0.15.';

COMMENT ON TABLE calibration IS 'Whether probabilities mean what they say, by tenths of the range.';
COMMENT ON COLUMN calibration.low IS 'Where the tenth starts.';
COMMENT ON COLUMN calibration.high IS 'Where it ends.';
COMMENT ON COLUMN calibration.predictions IS 'Pairs of photo and word in it.';
COMMENT ON COLUMN calibration.probability IS 'Their mean probability.';
COMMENT ON COLUMN calibration.share_right IS 'The share of them that are keywords.';
COMMENT ON COLUMN calibration.standard_error IS 'Of share_right.';

COMMENT ON TABLE held_out_predictions IS 'For each word, the held-out photos that have it and the 24 best that do not.';
COMMENT ON COLUMN held_out_predictions.word_id IS 'See words.';
COMMENT ON COLUMN held_out_predictions.picture_id IS 'See images.';
COMMENT ON COLUMN held_out_predictions.probability IS 'From a model that never saw the photo.';
COMMENT ON COLUMN held_out_predictions.score IS 'The raw score, which breaks ties of probability.';
COMMENT ON COLUMN held_out_predictions.is_keyword IS 'Whether people gave the photo the word.';

-- What the refinements found.

COMMENT ON TABLE compounds IS 'Pairs of words that name one thing, such as polar and bear.';
COMMENT ON COLUMN compounds.modifier_id IS 'The word_id of the rarer word.';
COMMENT ON COLUMN compounds.head_id IS 'The word_id of the word that it comes with.';
COMMENT ON COLUMN compounds.photos IS 'Photos that have both.';
COMMENT ON COLUMN compounds.reliability IS 'The share of the modifier''s photos that have the head.';
COMMENT ON COLUMN compounds.same_regions IS 'The share of their credit that EM gives to the same regions.';

COMMENT ON TABLE mask_labels IS 'The regions that masks labelled for training.';
COMMENT ON COLUMN mask_labels.picture_id IS 'See images.';
COMMENT ON COLUMN mask_labels.region IS 'The number of the region in its photo.';
COMMENT ON COLUMN mask_labels.word_id IS 'The class that covers most of it; see words.';

COMMENT ON TABLE alignments IS 'Model 2: how often a word at one position comes from a region at another.';
COMMENT ON COLUMN alignments.regions IS 'For photos with this many regions.';
COMMENT ON COLUMN alignments.words IS 'And this many keywords.';
COMMENT ON COLUMN alignments.word_position IS 'From 0.';
COMMENT ON COLUMN alignments.position IS 'The region''s, from 0 for the largest.';
COMMENT ON COLUMN alignments.probability IS 'p(position | word_position, regions, words).';

COMMENT ON TABLE merged_regions IS 'With --merge-regions: neighbouring regions of the same word, as one.';
COMMENT ON COLUMN merged_regions.region_id IS 'That of the largest part.';
COMMENT ON COLUMN merged_regions.image_id IS 'See images.';
COMMENT ON COLUMN merged_regions.word_id IS 'See words.';
COMMENT ON COLUMN merged_regions.area IS 'Share of the photo.';
COMMENT ON COLUMN merged_regions.probability IS 'The mean p(word | region) of the parts, by area.';
COMMENT ON COLUMN merged_regions.parts IS 'Their region_ids.';

-- What `evaluate` measured. docs/evaluation.md lists the columns of its tables.

COMMENT ON TABLE evaluations IS 'A row for each run of evaluate.';
COMMENT ON COLUMN evaluations.evaluation_id IS 'Marks its rows in the evaluation_* tables.';
COMMENT ON COLUMN evaluations.run_id IS 'The model that was measured; see runs.';
COMMENT ON COLUMN evaluations.evaluated_at IS 'Local time.';
COMMENT ON COLUMN evaluations.truth IS 'The table scored against; NULL for the held-out photos.';
COMMENT ON COLUMN evaluations.masks IS 'The folder of masks scored against, if any.';
COMMENT ON COLUMN evaluations.photos IS 'Photos scored.';
COMMENT ON COLUMN evaluations.f1 IS 'With five words a photo.';
COMMENT ON COLUMN evaluations.mean_average_precision IS 'Over words.';
COMMENT ON COLUMN evaluations.scores IS 'All the scores, as JSON.';
COMMENT ON TABLE evaluation_word_scores IS 'As word_scores, for each evaluation.';
COMMENT ON TABLE evaluation_word_curves IS 'As word_curves, for each evaluation.';
COMMENT ON TABLE evaluation_confusions IS 'As confusions, for each evaluation.';
COMMENT ON TABLE evaluation_threshold_sweep IS 'As threshold_sweep, for each evaluation.';
COMMENT ON TABLE evaluation_calibration IS 'As calibration, for each evaluation.';
COMMENT ON TABLE evaluation_best_words IS 'Each word''s counts when a photo is given as many words as it has keywords.';
COMMENT ON TABLE evaluation_region_words IS 'Each word''s counts when a photo is given its regions'' words, by null threshold.';
COMMENT ON TABLE evaluation_null_sweep IS 'The blobs, words and regions that are left at each null threshold.';
COMMENT ON TABLE evaluation_blob_scores IS 'How often each blob''s first three words are keywords of its photos.';
COMMENT ON TABLE evaluation_correspondence IS 'Each word''s regions, against the labels that masks give them.';
