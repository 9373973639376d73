"""The papers' tables about regions and blobs, scored by keywords as a proxy for labelled regions.

Rows here are the model's columns, so a cluster of words is one row, as it is in the papers.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns, places_in_groups
from searchengine.evaluation.counts import Counts
from searchengine.evaluation.tables import rows_where, stacked
from searchengine.evaluation.trial import Trial
from searchengine.lexicon.refinements.refusing import (
    NULL_THRESHOLDS,
    predictable_words,
    region_annotation,
    sure_regions,
)
from searchengine.metrics import best_words, share

WORDS_A_BLOB = 3


def count_region_words(trial: Trial, threshold: float) -> Counts:
    """The ECCV paper's annotation: a photo gets the word of each region that is sure enough."""
    given = region_annotation(trial.annotations, trial.region_photos, threshold)
    return Counts.of(given, trial.column_truth)


def region_word_scores(trial: Trial) -> Columns:
    """ECCV tables 1 to 3 and thesis table 4.29."""
    word_ids = trial.vocabulary.column_word_ids
    pieces = []
    for threshold in NULL_THRESHOLDS:
        counts = count_region_words(trial, threshold)
        table = {"threshold": np.full(len(word_ids), threshold), "word_id": word_ids}
        pieces.append(rows_where(table | counts.columns(), counts.predicted > 0))
    return stacked(pieces)


def best_word_scores(trial: Trial) -> Columns:
    """Thesis tables 4.5, 4.6 and 4.13: a photo gets as many words as it has keywords."""
    truth = trial.column_truth
    pieces = []
    for method, guess in ({"model": trial.model_guess} | trial.baselines).items():
        counts = Counts.of(best_words(guess.densities, truth.sum(axis=1)), truth)
        word_ids = trial.vocabulary.column_word_ids
        table = {"method": np.full(len(word_ids), method), "word_id": word_ids}
        pieces.append(rows_where(table | counts.columns(), counts.predicted + counts.support > 0))
    return stacked(pieces)


def null_sweep(trial: Trial, translation: csr_array) -> Columns:
    """Thesis table 4.26. `translation` is (blobs, columns), for the blobs that name regions."""
    best = translation.max(axis=1).toarray()
    annotations = trial.annotations

    def row(threshold: float) -> dict[str, Any]:
        return {
            "threshold": threshold,
            "blobs": np.count_nonzero(best > threshold),
            "words": len(predictable_words(translation, threshold)),
            "regions": np.count_nonzero(sure_regions(annotations, threshold)),
            **count_region_words(trial, threshold).summary(),
        }

    return stacked([row(threshold) for threshold in NULL_THRESHOLDS])


def blob_scores(trial: Trial, translation: csr_array) -> Columns:
    """Thesis tables 4.11, 4.12 and 4.25: how often a blob's best words are keywords."""
    entries = translation.tocoo()
    order = np.lexsort((entries.col, -entries.data, entries.row))
    ranks = places_in_groups(entries.row[order]) + 1
    best = order[ranks <= WORDS_A_BLOB]
    blobs, words = entries.row[best], entries.col[best]

    region_blobs: Array = trial.annotations.blobs[:, 0]
    count = max(translation.shape[0], region_blobs.max() + 1)
    occurrences = csr_array(
        (np.ones(len(region_blobs), int), (region_blobs, trial.region_photos)), (count, len(trial))
    )
    regions = occurrences.sum(axis=1)[blobs]
    right = (occurrences @ csr_array(trial.column_truth, dtype=int))[blobs, words]
    return {
        "blob_id": blobs,
        "rank": ranks[ranks <= WORDS_A_BLOB],
        "word_id": trial.vocabulary.column_word_ids[words],
        "probability": entries.data[best],
        "regions": regions,
        "correct": right,
        "prediction_rate": share(right, regions),
    }
