"""Sets of images with probabilities, and AND, OR and NOT over them.

Only the images that match are listed, so a search costs by its matches and not by the collection.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array

_SIGN = np.int32(-(2**31))
_SPARSE = 10
"""Sorting is quicker than a pass over the collection for less than a tenth of its rows."""


class Found(NamedTuple):
    rows: Array
    """Rising."""
    probability: Array
    score: Array
    """Breaks the ties that calibration makes."""

    @classmethod
    def alike(cls, rows: Array, probability: float = 1, score: float = 0) -> "Found":
        values = (np.broadcast_to(np.float32(each), rows.shape) for each in (probability, score))
        return cls(rows, *values)

    def take(self, chosen: Array) -> "Found":
        return Found(self.rows[chosen], self.probability[chosen], self.score[chosen])

    def both(self, other: "Found") -> "Found":
        """Probabilities multiply."""
        few, many = sorted((self, other), key=lambda found: len(found.rows))
        at = positions(many.rows, few.rows)
        few, many = few.take(at >= 0), many.take(at[at >= 0])
        return Found(few.rows, few.probability * many.probability, few.score + many.score)

    def either(self, other: "Found") -> "Found":
        return Found.any_of([self, other])

    @classmethod
    def any_of(cls, parts: Sequence["Found"]) -> "Found":
        """The larger probability holds. The parts' rows may come in any order, and repeat."""
        parts = [part for part in parts if len(part.rows)]
        if not parts:
            return NOTHING
        rows = np.concatenate([part.rows for part in parts])
        merits = np.concatenate([part.merits() for part in parts])
        if len(rows) * _SPARSE < (size := rows.max() + 1):
            order = np.argsort(rows, kind="stable")
            starts = np.flatnonzero(np.diff(rows[order], prepend=-1))
            rows, merits = rows[order[starts]], np.maximum.reduceat(merits[order], starts)
        else:
            best = np.full(size, -1, np.int64)
            np.maximum.at(best, rows, merits)
            rows = np.flatnonzero(best >= 0)
            merits = best[rows]
        bits = _in_order((merits & 0xFFFFFFFF).astype(np.uint32).view(np.int32) ^ _SIGN)
        return cls(rows, (merits >> 32).astype(np.int32).view(np.float32), bits.view(np.float32))

    def without(self, rows: Array) -> "Found":
        if not len(rows):
            return self
        return self.take(np.isin(self.rows, rows, invert=True, kind="table"))

    def best(self, count: int) -> "Found":
        """The first `count`, best first. Equals go by row, so pages never overlap."""
        if not count or self.probability.strides == self.score.strides == (0,):  # or alike
            return self.take(np.arange(min(count, len(self.rows))))
        merits = self.merits()
        kept = np.arange(len(merits))
        if 0 < count < len(merits):
            least = np.partition(merits, -count)[-count]
            kept = np.r_[np.flatnonzero(merits > least), np.flatnonzero(merits == least)][:count]
        return self.take(kept[np.argsort(-merits[kept], kind="stable")[:count]])

    def merits(self) -> Array:
        """Whole numbers that sort as probability and then score do."""
        merits: Array = self.probability.view(np.int32).astype(np.int64) << 32
        merits |= (_in_order(self.score.view(np.int32)) ^ _SIGN).view(np.uint32)
        return merits

    def in_order(self, ranks: Array, count: int) -> "Found":
        """The first `count` by the rank that each row of the collection has."""
        own = ranks if len(ranks) == len(self.rows) else ranks[self.rows]
        kept = np.arange(len(own))
        if 0 < count < len(own):
            kept = np.flatnonzero(own <= np.partition(own, count - 1)[count - 1])
        return self.take(kept[np.argsort(own[kept])[:count]])


NOTHING = Found.alike(np.zeros(0, np.intp))


def positions(rising: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(rising):
        return np.full(len(wanted), -1)
    at = np.searchsorted(rising, wanted.astype(rising.dtype)).clip(max=len(rising) - 1)
    return np.where(rising[at] == wanted, at, -1)


def _in_order(bits: Array) -> Array:
    """A float's bits sort as the float does, once the negative ones are turned round."""
    return np.asarray(bits ^ ((bits >> 31) & 0x7FFFFFFF))
