-- Comments on the public tables, as any DuckDB client shows them: what the model learned and predicts.

COMMENT ON VIEW regions IS 'The parts of each photo, largest first.';
COMMENT ON COLUMN regions.region_id IS 'image_id * 1000 + the number of the region in its photo.';
COMMENT ON COLUMN regions.image_id IS 'See images.';
COMMENT ON COLUMN regions.blob_id IS 'The nearest of the blobs that name regions.';
COMMENT ON COLUMN regions.area IS 'Share of the photo.';
COMMENT ON COLUMN regions.box_left IS 'Share of the width.';
COMMENT ON COLUMN regions.box_top IS 'Share of the height.';
COMMENT ON COLUMN regions.box_right IS 'Share of the width.';
COMMENT ON COLUMN regions.box_bottom IS 'Share of the height.';
COMMENT ON COLUMN regions.outline IS 'SVG path on a 255 by 255 square stretched over the photo, filled even-odd.';
COMMENT ON COLUMN regions.word_id IS 'Its name, if the model is sure of one.';
COMMENT ON COLUMN regions.probability IS 'p(word | region) for that name.';

COMMENT ON VIEW region_blobs IS 'Soft assignments of regions to blobs.';
COMMENT ON COLUMN region_blobs.region_id IS 'See regions.';
COMMENT ON COLUMN region_blobs.blob_id IS 'See blobs.';
COMMENT ON COLUMN region_blobs.weight IS 'The weights of a region sum to 1.';

COMMENT ON VIEW annotations IS 'Predictions: the best five words of each photo, and all others over their cut-off.';
COMMENT ON COLUMN annotations.image_id IS 'See images.';
COMMENT ON COLUMN annotations.word_id IS 'See words.';
COMMENT ON COLUMN annotations.probability IS 'How likely the photo is to show this word.';
COMMENT ON COLUMN annotations.rank IS 'Place among the words of the photo, from 1. It may favour rare words.';
COMMENT ON COLUMN annotations.region_id IS 'The region that earned the word.';
COMMENT ON COLUMN annotations.found IS 'It passes the cut-off of its word, so a search finds it.';

COMMENT ON VIEW blobs IS 'Kinds of region, found by k-means. Ids belong to one training.';
COMMENT ON COLUMN blobs.blob_id IS 'Imported tokens keep their numbers.';
COMMENT ON COLUMN blobs.codebook IS 'Which set of blobs it belongs to.';
COMMENT ON COLUMN blobs.size IS 'Training regions nearest to it.';
COMMENT ON COLUMN blobs.centre IS 'Its mean, in the space of its codebook.';

COMMENT ON VIEW cooccurrence IS 'Where EM starts: how often a blob and a word share a photo, weighted by what is known of the regions.';
COMMENT ON COLUMN cooccurrence.blob_id IS 'See blobs.';
COMMENT ON COLUMN cooccurrence.word_id IS 'See words.';
COMMENT ON COLUMN cooccurrence.count IS 'Fractional where blobs are soft.';

COMMENT ON VIEW translation IS 'The lexicon that EM learned.';
COMMENT ON COLUMN translation.blob_id IS 'See blobs.';
COMMENT ON COLUMN translation.word_id IS 'See words.';
COMMENT ON COLUMN translation.probability IS 'p(word | blob). What a blob''s rows lack of 1 is background.';

COMMENT ON VIEW iterations IS 'How EM converged.';
COMMENT ON COLUMN iterations.codebook IS 'See blobs.';
COMMENT ON COLUMN iterations.iteration IS 'EM steps taken.';
COMMENT ON COLUMN iterations.log_likelihood IS 'Of the training keywords given their blobs.';
COMMENT ON COLUMN iterations.mutual_information IS 'Between blobs and words.';

COMMENT ON VIEW runs IS 'A row a training.';
COMMENT ON COLUMN runs.run_id IS 'The highest is the one in use.';
COMMENT ON COLUMN runs.trained_at IS 'Local time.';
COMMENT ON COLUMN runs.seconds IS 'Time spent learning.';
COMMENT ON COLUMN runs.recipe IS 'Name of the recipe.';
COMMENT ON COLUMN runs.photos IS 'Pictures in the collection.';
COMMENT ON COLUMN runs.keyworded IS 'Pictures learned from.';
COMMENT ON COLUMN runs.words IS 'Words learned.';
COMMENT ON COLUMN runs.f1 IS 'Held-out F1, with five words a photo.';
COMMENT ON COLUMN runs.mean_average_precision IS 'Held-out mean average precision over words.';
COMMENT ON COLUMN runs.settings IS 'JSON: the settings given and chosen.';
COMMENT ON COLUMN runs.scores IS 'JSON: every held-out figure, and the method.';
