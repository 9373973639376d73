"""Quantizes region vectors into blobs."""

from dataclasses import dataclass
from math import isqrt

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, unit
from searchengine.errors import SearchEngineError
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.settings import LexiconSettings

SPREAD = 8
"""A soft region is shared among this many blobs."""
SHARPNESS = 8.0
COMPONENTS = 128
REGIONS_A_BLOB = 10
MAX_CHOSEN_BLOBS = 4000
MAX_SAMPLED = 8000
"""Photos whose regions are clustered."""
_BLOCK = 256
"""Rows whose similarity to every centre stays in the processor's cache."""


@dataclass(frozen=True)
class Codebook:
    """Vectors are compared with the centres as `(vector - mean) @ projection`."""

    size: int
    centres: Array | None = None
    """(centres, components); None for ready-made blobs."""
    mean: Array | None = None
    projection: Array | None = None
    soft: bool = False
    """Compares directions, and spreads each region over its nearest blobs."""
    labels: Array | None = None
    """(centres,): each centre's blob, where a blob has several."""
    words: Array | None = None
    """(blobs,): the column of the word that a blob is known to be, or -1. EM is then not asked."""

    def project(self, vectors: Array) -> Array:
        assert self.mean is not None and self.projection is not None
        centred = (unit(vectors) if self.soft else vectors.astype(np.float32)) - self.mean
        return unit(centred @ self.projection) if self.soft else centred @ self.projection

    def assign(self, vectors: Array) -> tuple[Array, Array]:
        """(regions, k) blobs, nearest first, and their weights."""
        if self.centres is None:
            return vectors[:, :1].astype(np.int32), np.ones((len(vectors), 1), np.float32)
        blocks = np.array_split(vectors, len(vectors) // _BLOCK + 1)
        found = zip(*(self._nearest(self.centres, block) for block in blocks), strict=True)
        nearest, weights = map(np.concatenate, found)
        return nearest if self.labels is None else self.labels[nearest], weights

    def matrix(self, blobs: Array, weights: Array) -> csr_array:
        """(regions, blobs). A ready-made blob that training never met has no weight."""
        known = blobs < self.size
        return listed_matrix(blobs * known, weights * known, self.size)

    def _nearest(self, centres: Array, vectors: Array) -> tuple[Array, Array]:
        closeness = self.project(vectors) @ centres.T
        if not self.soft:
            closeness -= np.square(centres).sum(axis=1) / 2
        return soft_nearest(closeness, SPREAD if self.soft else 1, SHARPNESS)


def soft_nearest(closeness: Array, count: int, sharpness: float) -> tuple[Array, Array]:
    """Each row's `count` closest columns, and weights that sum to 1. Overwrites `closeness`."""
    rows = np.arange(len(closeness))
    nearest = np.empty((len(rows), min(count, closeness.shape[1])), np.int32)
    values = np.empty(nearest.shape, np.float32)
    # A few passes of argmax are quicker than one of argpartition.
    for place in range(nearest.shape[1]):
        nearest[:, place] = best = closeness.argmax(axis=1)
        values[:, place], closeness[rows, best] = closeness[rows, best], -np.inf
    weights = np.exp(sharpness * (values - values[:, :1]))
    return nearest, weights / weights.sum(axis=1, keepdims=True)


def listed_matrix(columns: Array, values: Array, width: int) -> csr_array:
    """(rows, width), from the (rows, k) columns and values of each row."""
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    return csr_array((values.ravel(), columns.ravel(), starts), shape=(len(columns), width))


def fit_codebook(data: TrainingSet, settings: LexiconSettings) -> Codebook:
    """The papers cluster the training photos' regions; otherwise untagged photos join in."""
    photos, with_words, present = (
        data.pictures,
        data.with_words,
        np.flatnonzero(data.present),
    )
    seen = with_words if len(with_words) and not settings.fused else present
    if settings.given_blobs:
        return Codebook(int(photos.region_vectors[photos.regions_of(seen)].max(initial=0)) + 1)
    sample = np.sort(np.random.default_rng(settings.seed).permutation(seen)[:MAX_SAMPLED])
    regions = np.diff(photos.region_starts)
    # Confirming a word leaves the blobs as they are. The root keeps them a useful inverted index
    # where few photos are keyworded.
    keyworded = regions[data.present & data.keyworded].sum()
    chosen = max(keyworded // REGIONS_A_BLOB, isqrt(regions[present].sum()), 1)
    count = settings.blobs or int(min(chosen, MAX_CHOSEN_BLOBS))
    return _cluster(photos.region_vectors[photos.regions_of(sample)], count, settings)


def _cluster(vectors: Array, count: int, settings: LexiconSettings) -> Codebook:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    soft = settings.fused
    data = unit(vectors) if soft else vectors.astype(np.float32)
    mean, projection = data.mean(axis=0), np.eye(data.shape[1], dtype=np.float32)
    if not soft:
        projection /= np.where(data.std(axis=0) > 0, data.std(axis=0), 1)
    if settings.features:
        if not all(0 <= column < data.shape[1] for column in settings.features):
            raise SearchEngineError(f"The regions have only {data.shape[1]} features.")
        projection = projection[:, list(settings.features)]
    components = settings.components or (COMPONENTS if soft else None)
    if components and np.ptp(data, axis=0).any():
        pca = PCA(min(components, len(data), projection.shape[1]), svd_solver="covariance_eigh")
        projection = projection @ pca.fit((data - mean) @ projection).components_.T
    points = Codebook(0, None, mean, projection, soft).project(vectors)
    compared = vectors[:, list(settings.features)] if settings.features else vectors
    distinct = list({vector.tobytes(): n for n, vector in enumerate(compared)}.values())
    count, points = min(count, len(distinct)), points[distinct] if soft else points
    # Soft blobs overlap, so where exactly their centres settle makes no measurable difference.
    quick = {"init": "random", "max_iter": 2} if soft else {}
    centres = KMeans(count, n_init=1, random_state=settings.seed, **quick).fit(points)
    found = centres.cluster_centers_
    return Codebook(count, unit(found) if soft else found, mean, projection, soft)
