"""Precision, recall, F1 and average precision, for training and evaluation alike."""

import numpy as np

from searchengine.arrays import Array


def share(part: Array | float, whole: Array | float) -> Array:
    """part / whole, and 0 of nothing: a word that is never predicted has no precision to show."""
    shares: Array = np.where(whole, part, 0) / np.where(whole, whole, 1)
    return shares


def mean_scores(true_positives: Array, predicted: Array, support: Array) -> dict[str, float]:
    """Precision and recall as means over the words that some photo has, and F1 of those means."""
    scored = support > 0
    precision, recall = (
        float(share(share(true_positives, whole)[scored].sum(), scored.sum()))
        for whole in (predicted, support)
    )
    f1 = float(share(2 * precision * recall, precision + recall))
    return {"f1": f1, "precision": precision, "recall": recall}


def word_f1(given: Array, truth: Array) -> float:
    """From two (photos, words) bool arrays."""
    return mean_scores((given & truth).sum(axis=0), given.sum(axis=0), truth.sum(axis=0))["f1"]


def relevant_ranks(scores: Array, relevant: Array) -> tuple[Array, Array, Array]:
    """The `relevant` rows, best first; and how many of them, and of all rows, score as well.

    Counting ties against a row keeps the figures from depending on the order of rows.
    """
    costs = -scores
    ranked = relevant[np.argsort(costs[relevant], kind="stable")]
    found, seen = (
        np.searchsorted(among, costs[ranked], "right") for among in (costs[ranked], np.sort(costs))
    )
    return ranked, found, seen


def average_precision(scores: Array, relevant: Array) -> float:
    """The mean of the precision at each of the `relevant` rows."""
    _, found, seen = relevant_ranks(scores, relevant)
    return float((found / seen).mean())


def best_words(priorities: Array, counts: Array | int) -> Array:
    """(photos, words) bool: each photo's `counts` best words. A tie goes to the earlier word."""
    photos, words = priorities.shape
    if not words:
        return np.zeros(priorities.shape, bool)
    wanted = np.minimum(np.broadcast_to(counts, photos), words)[:, None]
    last = np.take_along_axis(np.sort(priorities), words - np.maximum(wanted, 1), axis=1)
    better, tied = priorities > last, priorities == last
    places_left = wanted - better.sum(axis=1, keepdims=True)
    best: Array = better | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= places_left))
    return best
