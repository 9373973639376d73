"""Joins neighbouring regions that carry the same word, so that a thing is one region.

The thesis leaves this as future work (5.1).
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from searchengine.arrays import Array
from searchengine.lexicon.annotations import UNNAMED
from searchengine.vision.normalized_cuts import border_lengths


def merged_numbers(labels: Array, names: Array) -> Array:
    """(regions,): for each region, the number of the first of those that it is joined with.

    `labels` is (height, width) region numbers from 1, and `names` each region's word or UNNAMED.
    """
    touching = np.zeros((len(names), len(names)), bool)
    borders = border_lengths(labels)[1:, 1:]
    touching[: len(borders), : len(borders)] = borders > 0
    joined = touching & (names[:, None] == names) & (names != UNNAMED)
    _, groups = connected_components(joined, directed=False)
    numbers: Array = np.unique(groups, return_index=True)[1][groups] + 1
    return numbers
