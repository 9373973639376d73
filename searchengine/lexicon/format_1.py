"""A model that the first release stored, which answers as it did until it is trained again.

Its score was a weighted sum of the table, a kernel regression and a photo's nearest neighbours,
read through two curves. The fields have the names that they were stored under.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from searchengine.arrays import Array, unit
from searchengine.lexicon.blobs import listed_matrix, soft_nearest
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.global_model import own_rows
from searchengine.lexicon.model import Model, WordScores, photo_means, priorities

_KNOTS = np.array([-0.2, 0, 0.01, 0.03, 0.07, 0.14, 0.25, 0.4, 0.6, 0.8, 1, 1.5])


@dataclass(frozen=True)
class _GlobalModel:
    mean: Array
    landmarks: Array
    landmark_ids: Array
    coefficients: Array
    landmark_words: csr_array
    taught_ids: Array
    taught_words: csr_array
    leverages: Array

    def predict(self, pictures: Pictures) -> tuple[Array, Array]:
        """(photos, words) each: regression and neighbours."""
        similarity = unit(unit(pictures.photo_vectors) - self.mean) @ self._directions.T
        regression = np.exp(1.7 * (similarity[:, : len(self.coefficients)] - 1)) @ self.coefficients
        leverages = own_rows(pictures, self.taught_ids, self.leverages[:, None])
        regression -= leverages * own_rows(pictures, self.taught_ids, self.taught_words)
        similarity[pictures.picture_ids[:, None] == self.landmark_ids] = -2
        nearest = listed_matrix(*soft_nearest(similarity, 10, 10.0), len(self.landmarks))
        return regression / (1 - leverages), (nearest @ self.landmark_words).toarray()

    @cached_property
    def _directions(self) -> Array:
        return unit(unit(self.landmarks) - self.mean)


@dataclass(frozen=True)
class _Calibration:
    curves: Array


@dataclass(frozen=True, kw_only=True)
class Format1Model(Model):
    weights: Array
    wholes: _GlobalModel | None
    calibration: _Calibration | None
    hurdle: float | None

    def __post_init__(self) -> None:
        object.__setattr__(self, "calibrated", self.calibration is not None)

    def _score(self, pictures: Pictures, table: csr_array) -> WordScores:
        by_table, by_regression, by_neighbours = self.weights.tolist()
        scores = by_table * photo_means(pictures.region_starts, table)
        if self.wholes:
            regression, neighbours = self.wholes.predict(pictures)
            scores += by_regression * regression
            scores += by_neighbours * neighbours
        probabilities, posteriors = scores.clip(0, 1), table.toarray()
        if self.calibration:
            rare, common = (np.interp(scores, _KNOTS, curve) for curve in self.calibration.curves)
            log_odds = rare + (common - rare) * self.examples / (self.examples + 15)
            probabilities = expit(log_odds).astype(np.float32)
        if self.wholes:
            own = own_rows(pictures, self.wholes.taught_ids, self.wholes.taught_words)
            masses = posteriors.sum(axis=1, keepdims=True)
            posteriors *= np.sqrt(np.maximum(probabilities, own).clip(0.01))[pictures.region_photos]
            posteriors *= masses / posteriors.sum(axis=1, keepdims=True).clip(1e-30)
        order = priorities(probabilities, self.examples, self.hurdle)
        return WordScores(scores, probabilities, order, posteriors, table.toarray())
