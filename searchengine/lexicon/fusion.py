"""Joins all the evidence for a word on a photo into log odds that it is there.

It is one logistic regression for all words, since a word's own examples are too few to fit one.
It has a set of weights for each *kind* of word, and a word is a mixture of kinds: by how many
examples it has, and by how far the text model recognizes them.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon.labels import FORGOTTEN

HALFWAY_EXAMPLES = 8
"""A word with this many examples is half rare and half common."""
KINDS = ("no examples", "rare", "common", "rare, known to text", "common, known to text")
FEATURES = (
    "bias",
    "regression",
    "log regression",
    "log table",
    "best region",
    "text",
    "log area",
    "residual",
    "log usage",
)
"""Without the text model there are only the first five, and the first three kinds."""

# By the same regression, on training photos of COCO, MSRC and Corel-5k, from 4 to 1,500 at a time.
# A word without examples has the text model's own log odds, less for its rejections.
TEXT_PRIOR = np.array(
    [
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 3.0, 1.0],
        [-2.6, 2.1, 1.6, 0.7, 0.1, 0.6, 0.2, 2.2, 0.9],
        [-3.3, 1.8, 0.2, 0.6, 0.0, 0.0, 0.0, 2.2, 0.1],
        [-1.4, 1.2, 0.4, 0.1, 0.5, 0.7, 0.3, 3.4, 2.6],
        [-2.9, 1.2, 0.1, 0.6, 0.3, 0.0, 0.7, 3.6, 1.3],
    ]
)
VISUAL_PRIOR = np.array(
    [[-9.0, 0.0, 0.0, 0.0, 0.0], [-5.0, 2.5, 1.3, 0.7, 0.0], [-6.6, 2.3, 0.5, 0.8, 1.2]]
)
_PRIOR_STRENGTH = 4.0
"""The precision of each weight's Gaussian prior."""
_MIN_WEIGHTS = {"bias": -np.inf, "log table": 0.05}
"""Otherwise 0: more evidence never lowers the odds, and the table always takes part."""
_USUAL_LABEL_RATE = 0.9
_MAX_EASY_CELLS = 20_000
"""Nearly all pairs of photo and word are plainly absent; a weighted sample stands for them."""
_MAX_HARD_CELLS = 40_000


class Cells(NamedTuple):
    """Pairs of a word and a photo that was held out."""

    design: Array
    """(cells, kinds * features)"""
    targets: Array
    """(cells,) from 0 to 1"""
    complete: Array
    """(cells,) bool: the word cannot have been forgotten."""
    weights: Array
    """(cells,): how many each stands for."""


@dataclass(frozen=True)
class Fusion:
    weights: Array
    """(kinds, features)"""
    label_rate: float = _USUAL_LABEL_RATE
    """The chance that keyworders give a photo a word that is there."""

    @classmethod
    def prior(cls, *, text: bool) -> "Fusion":
        return cls(TEXT_PRIOR if text else VISUAL_PRIOR)

    def summary(self) -> dict[str, Any]:
        weights = {
            kind: dict(zip(FEATURES, row, strict=False))
            for kind, row in zip(KINDS, self.weights.round(2).tolist(), strict=False)
        }
        return {"weights": weights, "label_rate": round(self.label_rate, 2)}

    def log_odds(self, features: Array, kinds: Array) -> Array:
        """(photos, words), from (photos, words, features) and (words, kinds)."""
        by_word = (kinds[:, : len(self.weights)] @ self.weights).astype(np.float32)
        return np.asarray(np.einsum("pwf,wf->pw", features, by_word))

    def sample_cells(
        self, features: Array, kinds: Array, targets: Array, certainty: Array, total: int
    ) -> Cells:
        """This batch's part of a bounded sample of `total` cells."""
        hard = (targets > 0) | (self.log_odds(features, kinds) > -4)
        counts = np.where(hard, hard.sum() / _MAX_HARD_CELLS, (~hard).sum() / _MAX_EASY_CELLS)
        weights = np.maximum(counts * total / hard.size, 1)
        drawn = np.random.default_rng(0).random(hard.shape) * weights < 1
        # A word whose every example was held out says nothing of words that have examples.
        photos, words = cells = np.nonzero(drawn & (certainty > 0) & (kinds[:, 0] < 1))
        design = kinds[words, : len(self.weights), None] * features[photos, words, None]
        # A word that keyworders seldom use is often there unsaid, so its absence counts for less.
        complete = certainty[cells] == 1
        sizes = weights[cells] * np.minimum(certainty[cells] / (1 - FORGOTTEN), 1)
        flat = design.reshape(len(words), self.weights.size)
        return Cells(flat, targets[cells], complete, sizes)

    def fitted(self, parts: list[Cells], strength: float = _PRIOR_STRENGTH) -> "Fusion":
        """Starts from these weights, and with little evidence stays near them.

        A word that is there becomes a keyword with the chance `label_rate`, which is fitted too
        (Elkan and Noto, 2008), so the log odds are those of its being there.
        """
        from scipy.optimize import minimize

        design, targets, complete, sizes = map(np.concatenate, zip(*parts, strict=True))
        forgettable = ~complete | (targets > 0)
        start = np.r_[self.weights.ravel(), self.label_rate]
        precisions = np.r_[np.full(self.weights.size, strength), 100]

        def cost(values: Array) -> tuple[float, Array]:
            there = expit((design @ values[:-1].astype(np.float32)).astype(float)).clip(
                1e-9, 1 - 1e-9
            )
            rates = np.where(forgettable, values[-1], 1)
            given, strays = rates * there, values - start
            loss = -sizes @ (targets * np.log(given) + (1 - targets) * np.log1p(-given))
            errors = sizes * (given - targets) / (1 - given)
            slopes = np.r_[
                (errors * (1 - there)).astype(np.float32) @ design, errors @ (forgettable / rates)
            ]
            return loss + precisions @ strays**2 / 2, slopes + precisions * strays

        least = np.array([_MIN_WEIGHTS.get(name, 0) for name in FEATURES])[: self.weights.shape[1]]
        bounds = [*((low, None) for low in np.tile(least, len(self.weights))), (0.5, 1)]
        # The held-out photos have nothing to say of words without examples.
        bounds[: len(least)] = [(weight, weight) for weight in self.weights[0]]
        best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        return replace(
            self, weights=best[:-1].reshape(self.weights.shape), label_rate=float(best[-1])
        )


def word_kinds(examples: Array, trust: Array) -> Array:
    """(words, kinds): rows sum to 1. A borrowed example may count for less than one."""
    has_examples, common = examples.clip(0, 1), examples / (examples + HALFWAY_EXAMPLES)
    mixed = [
        has_examples * by_text * by_count
        for by_text in (1 - trust, trust)
        for by_count in (1 - common, common)
    ]
    return np.column_stack([1 - has_examples, *mixed]).astype(np.float32)
