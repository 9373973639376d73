"""Joins neighbouring regions that carry the same word, so that a thing is one region.

The thesis leaves this as future work (5.1).
"""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.sparse.csgraph import connected_components

from searchengine.arrays import Array
from searchengine.lexicon.annotations import UNNAMED
from searchengine.vision.outlines import outline_mask

_RASTER = (64, 64)
_MIN_CONTACT = 10
"""Cells that two outlines share once each has grown by one. Meeting at a corner gives fewer."""


def merged_numbers(outlines: Sequence[str | None], names: Array) -> Array:
    """(regions,): for each region of a photo, the number of the first that it is joined with.

    `names` holds each region's word or UNNAMED. Ready-made blobs have no outline or neighbour.
    """
    alike = (names[:, None] == names) & (names != UNNAMED)
    # Simplified outlines leave slivers between neighbours.
    grown = np.zeros((len(names), _RASTER[0] * _RASTER[1]), np.float32)
    for region in np.flatnonzero(alike.sum(axis=1) > 1).tolist():
        grown[region] = binary_dilation(outline_mask(outlines[region] or "", _RASTER)).ravel()
    joined = alike & (grown @ grown.T >= _MIN_CONTACT)
    _, groups = connected_components(joined, directed=False)
    numbers: Array = np.unique(groups, return_index=True)[1][groups] + 1
    return numbers
