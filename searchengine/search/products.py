"""The product of a direction with each of many stored vectors."""

import numkong
import numpy as np

from searchengine import threads
from searchengine.arrays import Array

_ROWS_A_TASK = 50_000


def approximate_products(vectors: Array, direction: Array) -> Array:
    """(rows,), for (rows, dimensions) int8 vectors, to within 1% of their spread.

    With the direction rounded to int8 too, the scan runs at about the speed of memory.
    """
    step = np.float32(np.abs(direction).max() / 127)
    rounded = np.round(direction[None] / step).astype(np.int8)

    def scan(start: int) -> Array:
        block = vectors[start : start + _ROWS_A_TASK]
        return np.asarray(numkong.cdist(block, rounded, "dot"), np.float32).ravel()

    products = np.concatenate(threads.spread(scan, range(0, len(vectors), _ROWS_A_TASK)))
    return np.asarray(step * products)
