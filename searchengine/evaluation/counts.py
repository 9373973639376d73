"""Right and wrong predictions, word by word, and the shares that follow from them."""

from dataclasses import dataclass

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.metrics import mean_scores, share

GOOD_RECALL = 0.4
GOOD_PRECISION = 0.15
"""The ECCV paper calls a word good when it is over both."""


@dataclass(frozen=True)
class Counts:
    """Each array is (words,)."""

    predicted: Array
    support: Array
    true_positives: Array

    @classmethod
    def of(cls, given: Array, truth: Array) -> "Counts":
        """From two (photos, words) bool arrays."""
        return cls(given.sum(axis=0), truth.sum(axis=0), (given & truth).sum(axis=0))

    @property
    def precision(self) -> Array:
        return share(self.true_positives, self.predicted)

    @property
    def recall(self) -> Array:
        return share(self.true_positives, self.support)

    @property
    def good(self) -> Array:
        good: Array = (self.recall > GOOD_RECALL) & (self.precision > GOOD_PRECISION)
        return good

    def columns(self) -> Columns:
        return {
            "support": self.support,
            "true_positives": self.true_positives,
            "false_positives": self.predicted - self.true_positives,
            "false_negatives": self.support - self.true_positives,
            "precision": self.precision,
            "recall": self.recall,
            "good": self.good,
        }

    def summary(self) -> dict[str, float]:
        """Precision and recall are means over the words that some photo has; F1 is of those means.

        `share_right` and `share_found` pool the words instead, so frequent ones count for more.
        """
        return {
            **mean_scores(self.true_positives, self.predicted, self.support),
            "given": int(self.predicted.sum()),
            "share_right": float(share(self.true_positives.sum(), self.predicted.sum())),
            "share_found": float(share(self.true_positives.sum(), self.support.sum())),
            "words_found": int(np.count_nonzero(self.true_positives)),
            "good_words": int(self.good.sum()),
        }
