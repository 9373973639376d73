"""Quantizes region vectors into blobs."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, unit
from searchengine.errors import SearchEngineError
from searchengine.lexicon.settings import LexiconSettings

SPREAD = 8
"""A soft region is shared among this many blobs."""
SHARPNESS = 12.0
COMPONENTS = 128
_BLOCK = 4096


@dataclass(frozen=True)
class Codebook:
    """Vectors are compared with the centres as `(vector - mean) @ projection`."""

    size: int
    centres: Array | None = None
    """(blobs, components); None for ready-made blobs."""
    mean: Array | None = None
    projection: Array | None = None
    soft: bool = False
    """Compares directions, and spreads each region over its nearest blobs."""
    labels: Array | None = None
    """(blobs,): the column of the word that a blob is known to be, or -1."""

    def project(self, vectors: Array) -> Array:
        centred = (unit(vectors) if self.soft else vectors.astype(np.float32)) - self.mean
        return unit(centred @ self.projection) if self.soft else centred @ self.projection

    def assign(self, vectors: Array) -> tuple[Array, Array]:
        """(regions, k) blobs, nearest first, and their weights."""
        if self.centres is None:
            return vectors[:, :1].astype(np.int32), np.ones((len(vectors), 1), np.float32)
        blocks = np.array_split(vectors, len(vectors) // _BLOCK + 1)
        blobs, weights = zip(*(self._nearest(self.centres, b) for b in blocks), strict=True)
        return np.concatenate(blobs), np.concatenate(weights)

    def matrix(self, blobs: Array, weights: Array) -> csr_array:
        """(regions, blobs). A ready-made blob that training never met has no weight."""
        known = blobs < self.size
        starts = np.arange(0, blobs.size + 1, blobs.shape[1])
        entries = (weights * known).ravel(), (blobs * known).ravel(), starts
        return csr_array(entries, shape=(len(blobs), self.size))

    def _nearest(self, centres: Array, vectors: Array) -> tuple[Array, Array]:
        closeness = self.project(vectors) @ centres.T
        if not self.soft:
            closeness -= np.square(centres).sum(axis=1) / 2
        rows = np.arange(len(vectors))
        blobs = np.empty((len(vectors), min(SPREAD, self.size) if self.soft else 1), np.int32)
        values = np.empty(blobs.shape, np.float32)
        # A few passes of argmax are quicker than one of argpartition.
        for place in range(blobs.shape[1]):
            blobs[:, place] = best = closeness.argmax(axis=1)
            values[:, place], closeness[rows, best] = closeness[rows, best], -np.inf
        weights = np.exp(SHARPNESS * (values - values[:, :1]))
        return blobs, weights / weights.sum(axis=1, keepdims=True)


def fit_codebook(vectors: Array, count: int, settings: LexiconSettings) -> Codebook:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA

    if settings.given_blobs:
        return Codebook(int(vectors.max(initial=0)) + 1)
    soft = settings.helped
    data = unit(vectors) if soft else vectors.astype(np.float32)
    mean, projection = data.mean(axis=0), np.eye(data.shape[1], dtype=np.float32)
    if not soft:
        projection /= np.where(data.std(axis=0) > 0, data.std(axis=0), 1)
    if settings.features:
        if not all(0 <= column < data.shape[1] for column in settings.features):
            raise SearchEngineError(f"The regions have only {data.shape[1]} features.")
        projection = projection[:, list(settings.features)]
    components = settings.components or (COMPONENTS if soft else None)
    if components and len(data) > 1:
        pca = PCA(min(components, len(data), projection.shape[1]), svd_solver="covariance_eigh")
        projection = projection @ pca.fit((data - mean) @ projection).components_.T
    points = Codebook(0, None, mean, projection, soft).project(vectors)
    count = min(count, len(np.unique(points[:, 0])))
    quick = {"init": "random", "max_iter": 3} if soft else {}
    centres = KMeans(count, n_init=1, random_state=settings.seed, **quick).fit(points)
    found = centres.cluster_centers_
    return Codebook(count, unit(found) if soft else found, mean, projection, soft)
