"""Clusters the words that the blobs cannot tell apart (ECCV 3.2, thesis 3.5.3).

Two words are alike if they come from the same blobs equally often, that is, if their
distributions p(blob | word) are close.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import euclidean_distances

from searchengine.arrays import Array
from searchengine.graph_cuts import normalized_cuts

KEPT_EACH_ROUND = 0.75

MAX_CLUSTERED = 2000
"""The cuts are cubic in words, so rarer ones than this are left as they are."""

SMOOTHING = 0.01
"""The share of p(blob) mixed into each word's distribution, to keep the KL divergence finite."""

Distance = Callable[[Array, Array], Array]
"""From p(blob | word), (words, blobs), and p(blob) to (words, words)."""


def symmetrised_kl(distributions: Array, overall: Array) -> Array:
    smoothed = (1 - SMOOTHING) * distributions + SMOOTHING * overall
    cross = smoothed @ np.log(smoothed).T
    one_way = cross.diagonal()[:, None] - cross
    distances: Array = np.maximum(one_way + one_way.T, 0)
    return distances


def euclidean(distributions: Array, _overall: Array) -> Array:
    distances: Array = euclidean_distances(distributions, squared=True)
    return distances


def cluster_words(counts: csr_array, distance: Distance, count: int) -> Array:
    """(words,): for each word, the most frequent word of its cluster.

    `counts` is (blobs, words), the keywords that EM credits to each blob. Words with no credit
    are left alone, and the others shrink by the share that `count` asks of all.
    """
    totals = counts.sum(axis=0)
    words = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), MAX_CLUSTERED)]
    standing_for = np.arange(len(totals))
    if len(words) < 2:
        return standing_for
    joint = counts[np.flatnonzero(counts.sum(axis=1))]
    distributions = joint[:, words].T.toarray() / totals[words, None]
    distances = distance(distributions, joint.sum(axis=1) / totals.sum())
    parts = normalized_cuts(_affinity(distances), max(round(count * len(words) / len(totals)), 1))
    # The words go by frequency, so the first of each part is its most frequent.
    standing_for[words] = words[np.unique(parts, return_index=True)[1]][parts]
    return standing_for


def _affinity(distances: Array) -> Array:
    """High where each of two words is among the other's nearest.

    Frequent words are spread over all blobs and so are near everything: by plain distance, water,
    tree and people become one cluster. So each word's usual distance is taken off, and then only
    the order of its neighbours counts.
    """
    beyond_usual = distances - np.median(distances, axis=0)
    np.fill_diagonal(beyond_usual, -np.inf)
    ranks = np.maximum(beyond_usual.argsort(kind="stable").argsort(), 1.0)
    affinity: Array = (ranks * ranks.T) ** -2
    # A word's tie to itself makes a loose pair cheaper to cut than a close one.
    np.fill_diagonal(affinity, 0)
    np.fill_diagonal(affinity, 0.2 * affinity.sum(axis=1))
    return affinity
