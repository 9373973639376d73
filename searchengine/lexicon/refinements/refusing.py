"""Refusing to name a region whose best word is not likely enough (thesis 3.5.1, ECCV 3.1)."""

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.lexicon.annotations import UNNAMED, Annotations

NULL_THRESHOLDS = [step / 20 for step in range(20)]


def sure_regions(annotations: Annotations, threshold: float) -> Array:
    """(regions,) bool: named, with a probability over the threshold."""
    sure: Array = (annotations.region_names != UNNAMED) & (
        annotations.region_name_probabilities > threshold
    )
    return sure


def region_annotation(annotations: Annotations, region_photos: Array, threshold: float) -> Array:
    """(photos, words) bool: the words of each photo's sure regions."""
    sure = sure_regions(annotations, threshold)
    given = np.zeros(annotations.scores.shape, bool)
    given[region_photos[sure], annotations.region_names[sure]] = True
    return given


def best_null_threshold(
    annotations: Annotations, region_photos: Array, keywords: csr_array
) -> float:
    """The threshold at which regions' words agree best with the keywords, by F1 over all words."""

    def f1(threshold: float) -> float:
        given = region_annotation(annotations, region_photos, threshold)
        return float(2 * given[keywords.nonzero()].sum() / max(given.sum() + keywords.sum(), 1))

    return max(NULL_THRESHOLDS, key=f1)


def predictable_words(translation: csr_array, threshold: float) -> Array:
    """The columns that are some blob's best word, with a probability over the threshold."""
    sure = translation.max(axis=1).toarray() > threshold
    return np.unique(translation.argmax(axis=1)[sure])
