"""A trained model, and what it says of photos."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns
from searchengine.lexicon import storage
from searchengine.lexicon.annotations import UNNAMED, Annotations
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.calibration import Calibration
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.global_model import WholePhotoModel
from searchengine.lexicon.settings import WORDS_A_PHOTO

MIN_SUPPORT = 0.01
"""Words less likely than this for a photo are treated alike."""
_FILE = "model.npz"


@dataclass(frozen=True)
class Evidence:
    """What a model has seen in a batch of photos, before it weighs that up."""

    region_starts: Array
    blobs: Array
    blob_weights: Array
    region_words: csr_array
    """(regions, words): p(word | region), from the translation table."""
    regression: Array
    """(photos, words), as are the next two; all 0 without a whole-photo model."""
    neighbours: Array
    keywords: Array
    """Those that the model was taught for these very photos."""

    @cached_property
    def table(self) -> Array:
        """(photos, words): the mean of each photo's regions."""
        return photo_means(self.region_starts, self.region_words)

    @property
    def region_photos(self) -> Array:
        return np.arange(len(self.regression)).repeat(np.diff(self.region_starts))

    def scores(self, weights: Array) -> Array:
        table, regression, neighbours = weights.tolist()
        joined: Array = table * self.table + regression * self.regression
        joined += neighbours * self.neighbours
        return joined


@dataclass(frozen=True)
class Model:
    word_ids: Array
    codebook: Codebook
    translation: csr_array
    """(blobs, words): p(word | blob). With a NULL word, a row sums to less than 1."""
    examples: Array
    """(words,): the training photos that have each."""
    cutoffs: Array
    weights: Array
    """Of the table, regression and neighbours in a score; they sum to 1."""
    wholes: WholePhotoModel | None = None
    calibration: Calibration | None = None
    hurdle: float | None = None
    """For `priorities`; None ranks a photo's words by probability alone."""
    null_threshold: float = 0.0
    annotation: str = "sum"
    chosen: dict[str, Any] = field(default_factory=dict)
    """What training chose by itself, ready for JSON."""
    learned: dict[str, Columns] = field(default_factory=dict, metadata=storage.UNSAVED)
    """Tables for the index."""

    @property
    def calibrated(self) -> bool:
        return self.calibration is not None

    @property
    def sees_whole_photos(self) -> bool:
        return self.wholes is not None

    def annotate(self, photos: Pictures) -> Annotations:
        return self.judge(self.observe(photos))

    def observe(self, photos: Pictures) -> Evidence:
        blobs, weights = self.codebook.assign(photos.region_vectors)
        region_words = self.codebook.matrix(blobs, weights) @ self._single_translation
        nothing = np.zeros((len(photos), len(self.word_ids)), np.float32)
        wholes = self.wholes.weigh(photos) if self.wholes else (nothing, nothing, nothing)
        return Evidence(photos.region_starts, blobs, weights, region_words, *wholes)

    def judge(self, seen: Evidence) -> Annotations:
        scores = seen.scores(self.weights)
        probabilities = self.probabilities(scores)
        names, sureness = self.name_regions(seen, probabilities)
        if self.annotation == "best":
            named, scores = names != UNNAMED, np.zeros_like(scores)
            np.maximum.at(scores, (seen.region_photos[named], names[named]), sureness[named])
            probabilities = self.probabilities(scores)
        return Annotations(
            scores=scores,
            probabilities=probabilities,
            priorities=priorities(probabilities, self.examples, self.hurdle),
            region_words=seen.region_words,
            region_names=names,
            region_name_probabilities=sureness,
            blobs=seen.blobs,
            blob_weights=seen.blob_weights,
        )

    def probabilities(self, scores: Array) -> Array:
        if self.calibration is None:
            return scores.clip(0, 1)
        return self.calibration.probabilities(scores, self.examples)

    def name_regions(self, seen: Evidence, probabilities: Array) -> tuple[Array, Array]:
        """Each region's best word in the table, or UNNAMED, and that word's probability.

        With a whole-photo model, a region's share of the table moves towards the words that its
        photo is likely to have: a brown flank is a dog's where the photo shows a dog.
        """
        table = seen.region_words
        owners = np.arange(table.shape[0]).repeat(np.diff(table.indptr))
        values, masses = table.data, np.bincount(owners, table.data, table.shape[0])
        if self.sees_whole_photos:
            support = np.maximum(probabilities, seen.keywords).clip(MIN_SUPPORT)
            values = values * np.sqrt(support[seen.region_photos[owners], table.indices])
            values *= masses[owners] / np.bincount(owners, values)[owners].clip(1e-30)
        sureness, names = np.zeros(len(masses), np.float32), np.full(len(masses), table.shape[1])
        np.maximum.at(sureness, owners, values)
        best = values == sureness[owners]
        np.minimum.at(names, owners[best], table.indices[best].astype(int))
        sure = (sureness > self.null_threshold) & (sureness >= 1 - masses)
        return np.where(sure, names, UNNAMED), sureness.clip(0, 1)

    def tables(self) -> dict[str, Columns]:
        return self.learned

    def save(self, folder: Path) -> None:
        storage.save(self, folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        return storage.load(cls, folder / _FILE)

    @cached_property
    def _single_translation(self) -> csr_array:
        return self.translation.astype(np.float32)


def priorities(probabilities: Array, examples: Array, hurdle: float | None) -> Array:
    """Puts first the five words with most expected gain; the five and the rest go by probability.

    Giving a word raises its recall by p / examples, and changes its precision by about as much,
    up or down as p is over or under a hurdle. So a fair chance of a rare word is worth more than
    a common word that is likelier.
    """
    if hurdle is None or probabilities.shape[1] <= WORDS_A_PHOTO:
        return probabilities
    gains = (probabilities - hurdle) / examples.clip(1).astype(np.float32)
    gains = np.where(probabilities > MIN_SUPPORT, gains, probabilities - 1)
    fifth = np.partition(gains, -WORDS_A_PHOTO)[:, -WORDS_A_PHOTO, None]
    lifted: Array = probabilities + (gains >= fifth)
    return lifted


def photo_means(region_starts: Array, by_region: csr_array) -> Array:
    """(photos, words): the mean of each photo's regions."""
    counts = np.diff(region_starts)
    shares = np.repeat(1 / counts.clip(1), counts).astype(np.float32)
    entries = shares, np.arange(len(shares)), region_starts
    averaging = csr_array(entries, shape=(len(counts), len(shares)))
    return np.asarray((averaging @ by_region).toarray(), np.float32)
