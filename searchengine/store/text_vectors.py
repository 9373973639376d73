"""SigLIP's vector for each picture of a snapshot: as read, or estimated until it is."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
from scipy.fft import dct, idct

from searchengine.arrays import Array
from searchengine.store.vectors import Shape, map_vectors

if TYPE_CHECKING:
    from searchengine.store.snapshot import Snapshot

ANALYSIS = "siglip-base-dct"
"""Its name among the stored analyses. No recipe is part of it, so it outlasts a change of one."""

_BLOCK = 1024
"""Rows widened to float32 at once: they stay in the processor's cache."""
_ROWS_A_THREAD = 50_000


def compact(vectors: Array) -> dict[str, Array]:
    """A byte a dimension, and the factor that gives each row the length 1.

    A few dimensions are far larger than the rest. The cosine transform, a rotation, spreads them
    out, and so cuts the error of rounding to a quarter.
    """
    turned = dct(vectors, norm="ortho")
    whole = np.round(127 * turned / np.abs(turned).max(axis=1, keepdims=True))
    scales = 1 / np.linalg.norm(whole, axis=1)
    return {"vectors": whole.astype(np.int8), "scales": scales.astype(np.float32)}


def restored(store: dict[str, Array], rows: Array) -> Array:
    """These rows of what `compact` gave, as SigLIP's vectors again."""
    return np.asarray(idct(store["vectors"][rows] * store["scales"][rows, None], norm="ortho"))


class PictureVectors:
    def __init__(self, snapshot: "Snapshot") -> None:
        state = snapshot.manifest.text_model
        assert state is not None
        part = snapshot.part(state.name)
        self.usual: Array = np.load(part / "usual.npy")
        self._stores = [map_vectors(snapshot.folder.vectors(ANALYSIS), Shape(state.shape))]
        if state.estimated:
            self._stores.append(map_vectors(part, Shape(state.estimates_shape)))
        self._rows: Array = np.load(part / "rows.npy")
        """Each picture's row, counting on through the estimates; -1 if no photo has it any more."""

    @property
    def read(self) -> Array:
        """The ids of the pictures that SigLIP has seen itself."""
        return np.flatnonzero((self._rows >= 0) & (self._rows < len(self._stores[0]["scales"])))

    def take(self, picture_ids: Array) -> Array:
        """(pictures, dimensions) of length 1, or zeros for a picture that has none."""
        rows = np.where(picture_ids >= 0, self._rows[picture_ids], -1)
        taken = np.zeros((len(rows), len(self.usual)), np.float32)
        for store in self._stores:
            held = (rows >= 0) & (rows < len(store["scales"]))
            taken[held] = restored(store, rows[held])
            rows = rows - len(store["scales"])
        return taken

    def products(self, direction: Array) -> Array:
        """Every picture's product with `direction`, or NaN. A full scan, so nothing is missed."""
        turned = dct(direction, norm="ortho")
        found = [_scan(store["vectors"], turned) * store["scales"] for store in self._stores]
        return np.asarray(np.concatenate([*found, [np.nan]], dtype=np.float32)[self._rows])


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
