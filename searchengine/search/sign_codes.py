"""Shortlists the vectors nearest to an example, by comparing one bit for each dimension."""

import threading
import weakref

import numpy as np

from searchengine.arrays import Array

_BLOCK = 32_768
"""Rows compared at once: they stay in the processor's cache."""
_SAMPLED = 4096

_lock = threading.Lock()
_made: dict[int, "SignCodes"] = {}


class SignCodes:
    """Whether each dimension is above its mean. Few differing bits mean a small angle."""

    def __init__(self, vectors: Array) -> None:
        sample = vectors[:: len(vectors) // _SAMPLED + 1]
        self._means = sample.mean(axis=0).astype(vectors.dtype)
        self._blocks = [
            self._encode(vectors[n : n + _BLOCK]) for n in range(0, len(vectors), _BLOCK)
        ]

    @classmethod
    def of(cls, vectors: Array) -> "SignCodes":
        """Made on first use, and kept for as long as the vectors are."""
        with _lock:
            if id(vectors) not in _made:
                _made[id(vectors)] = cls(vectors)
                weakref.finalize(vectors, _made.pop, id(vectors))
            return _made[id(vectors)]

    def nearest(self, example: Array, among: Array, count: int) -> Array:
        """The `count` rows nearest to a (1, dimensions) example, of the rising rows `among`."""
        code = self._encode(example)
        distances = np.concatenate([_distances(block, code) for block in self._blocks])
        if len(among) < len(distances):
            distances = distances[among]
        furthest = np.searchsorted(np.bincount(distances).cumsum(), count)
        near = np.flatnonzero(distances <= furthest)
        return np.sort(among[near[np.argsort(distances[near], kind="stable")[:count]]])

    def _encode(self, vectors: Array) -> Array:
        """(64-bit words, rows)."""
        bits = np.packbits(vectors > self._means, axis=1)
        return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64).T.copy()


def _distances(block: Array, code: Array) -> Array:
    distances = np.zeros(block.shape[1], np.uint16)
    for words, word in zip(block, code, strict=True):
        distances += np.bitwise_count(words ^ word)
    return distances
