"""Sets of images with probabilities, and AND, OR and NOT over them.

Only the images that match are listed, so a search costs by its matches and not by the collection.
"""

from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array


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
        """The larger probability holds."""
        joined = Found(*map(np.concatenate, zip(self, other, strict=True)))
        joined = joined.take(np.argsort(joined.rows, kind="stable"))
        pairs = np.flatnonzero(joined.rows[:-1] == joined.rows[1:])
        kept = np.ones(len(joined.rows), bool)
        kept[pairs + (joined.take(pairs).merits() > joined.take(pairs + 1).merits())] = False
        return joined.take(kept)

    def without(self, rows: Array) -> "Found":
        if not len(rows):
            return self
        return self.take(np.isin(self.rows, rows, invert=True, kind="table"))

    def best(self, count: int) -> "Found":
        """The first `count`, best first. Equals go by row, so pages never overlap."""
        if self.probability.strides == self.score.strides == (0,):  # All are alike.
            return self.take(np.arange(min(count, len(self.rows))))
        merits = self.merits()
        kept = np.arange(len(merits))
        if 0 < count < len(merits):
            least = np.partition(merits, -count)[-count]
            kept = np.r_[np.flatnonzero(merits > least), np.flatnonzero(merits == least)][:count]
        return self.take(kept[np.argsort(-merits[kept], kind="stable")[:count]])

    def merits(self) -> Array:
        """Whole numbers that sort as probability and then score do."""
        # A float's bits sort as the float does, once the negative ones are turned round.
        bits = self.score.view(np.int32)
        merits: Array = self.probability.view(np.int32).astype(np.int64) << 32
        merits += bits ^ ((bits >> 31) & 0x7FFFFFFF)
        return merits


NOTHING = Found.alike(np.zeros(0, np.intp))


def positions(rising: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(rising):
        return np.full(len(wanted), -1)
    at = np.searchsorted(rising, wanted.astype(rising.dtype)).clip(max=len(rising) - 1)
    return np.where(rising[at] == wanted, at, -1)
