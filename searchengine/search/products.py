"""The product of a direction with each of many stored vectors."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from searchengine.arrays import Array

MAX_SCANNED = 100_000
"""Beyond this many vectors, their first principal components are scanned in their place."""
COMPONENTS = 160
_SAMPLED = 10_000
_BLOCK = 1024
"""Rows widened to float32 at once: they stay in the processor's cache."""
_ROWS_A_THREAD = 50_000


class Products:
    """Of (rows, dimensions) int8 vectors."""

    def __init__(self, vectors: Array) -> None:
        self._vectors, self._codes = vectors, vectors
        if len(vectors) > MAX_SCANNED:
            sample = vectors[:: len(vectors) // _SAMPLED + 1].astype(np.float32)
            self._mean = sample.mean(axis=0)
            variances, axes = (each[..., -COMPONENTS:] for each in np.linalg.eigh(np.cov(sample.T)))
            steps = 5 * np.sqrt(variances.clip(1e-6)) / 127
            self._axes = (axes * steps).astype(np.float32)
            rounding = (axes / steps).astype(np.float32)
            blocks = np.array_split(vectors, len(vectors) // _BLOCK + 1)
            coded = (((block - self._mean) @ rounding).round().clip(-127, 127) for block in blocks)
            self._codes = np.concatenate([block.astype(np.int8) for block in coded])

    def estimated(self, direction: Array) -> Array:
        """(rows,); exact up to `MAX_SCANNED` rows."""
        if self._codes is self._vectors:
            return _scan(self._vectors, direction)
        return np.asarray(_scan(self._codes, direction @ self._axes) + self._mean @ direction)

    def exact(self, direction: Array, rows: Array) -> Array:
        return _scan(self._vectors[rows], direction)


def _scan(vectors: Array, direction: Array) -> Array:
    products = np.empty(len(vectors), np.float32)

    def scan_from(first: int) -> None:
        stop = min(first + _ROWS_A_THREAD, len(vectors))
        for start in range(first, stop, _BLOCK):
            span = slice(start, min(start + _BLOCK, stop))
            # Not `dot`, for which BLAS would start threads of its own, at five times the cost.
            np.vecdot(vectors[span].astype(np.float32), direction, out=products[span])

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(scan_from, range(0, len(vectors), _ROWS_A_THREAD)))
    return products
