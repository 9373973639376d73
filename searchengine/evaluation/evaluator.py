"""Tries a published model on any photos, beside the table that its EM started from."""

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.evaluation.trial import Trial, Vocabulary
from searchengine.evaluation.truth import Truth, trained_keywords
from searchengine.lexicon.alignment import rows_to_one
from searchengine.lexicon.annotations import UNNAMED, Annotations
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.model import photo_means
from searchengine.lexicon.refinements.vocabulary import word_columns
from searchengine.store.snapshot import Snapshot

MAX_CELLS = 10_000_000
"""Photos times words. The measures hold several matrices of this size, at 40 MB each."""


class Evaluator:
    def __init__(self, snapshot: Snapshot) -> None:
        if snapshot.model is None or not len(snapshot.model.word_ids):
            raise SearchEngineError(
                "The index has learned no words yet; keyword some photos and run "
                "`searchengine index`."
            )
        self.model = snapshot.model
        word_ids, self.trained_on = trained_keywords(snapshot)
        listed = snapshot.rows("SELECT word_id, model_word_id FROM lexicon.model_words")
        self._clusters = {row["word_id"]: row["model_word_id"] for row in listed}
        self.vocabulary = Vocabulary.of(
            word_ids, self.trained_on.keywords, self.model, self._clusters
        )
        self.max_photos = MAX_CELLS // len(word_ids)

        pairs = snapshot.columns("SELECT blob_id, word_id, count FROM cooccurrence")
        entries = pairs["count"], (pairs["blob_id"], self.columns_of(pairs["word_id"]))
        counts = csr_array(entries, self.model.translation.shape)
        self._start = rows_to_one(counts)

    def columns_of(self, word_ids: Array) -> Array:
        return word_columns(word_ids, self.model.word_ids, self._clusters)

    def trial(self, truth: Truth) -> Trial:
        batches, together = [], []
        for photos in truth.photos.batches(truth.rows, len(self.model.word_ids)):
            annotations = self.model.predict(photos)
            together.append(photo_means(photos.region_starts, self._by_cooccurrence(annotations)))
            batches.append(annotations)
        owners = np.repeat(
            np.arange(len(truth.rows)), np.diff(truth.photos.region_starts)[truth.rows]
        )
        return Trial(
            self.vocabulary,
            truth.keywords,
            Annotations.joined(batches),
            owners,
            np.vstack(together),
        )

    def region_names(self, photos: Pictures, rows: Array) -> dict[str, Array]:
        """Each region's column, by the model and by each baseline."""
        named, together = [], []
        for annotations in map(self.model.predict, photos.batches(rows, len(self.model.word_ids))):
            words = self._by_cooccurrence(annotations)
            together.append(np.where(words.sum(axis=1) > 0, words.argmax(axis=1), UNNAMED))
            named.append(annotations.region_names)
        names = np.concatenate(named)
        return {
            "model": names,
            "frequent_words": np.full(len(names), self.vocabulary.column_examples.argmax()),
            "cooccurrence": np.concatenate(together),
        }

    def _by_cooccurrence(self, annotations: Annotations) -> csr_array:
        """(regions, columns): p(word | region) before EM."""
        blobs = self.model.codebook.matrix(annotations.blobs, annotations.blob_weights)
        return blobs @ self._start
