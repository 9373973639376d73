"""Four ways to use a few labelled regions (thesis 3.6 and table 4.34).

| strategy | blobs                                | table                           |
| -------- | ------------------------------------ | ------------------------------- |
| k-means  | k-means, as many as there are labels | EM                              |
| clusters | one a label, and one for outliers    | EM                              |
| fixed    | the same                             | EM, with labels' words fixed    |
| nearest  | the same                             | each blob's own label, no EM    |

A region belongs to the blob of the nearest region of a labelled photo, after PCA and LDA. The
outliers are the regions of those photos that have no label.
"""

import warnings
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import StandardScaler

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.lexicon.annotations import UNNAMED, Annotations, HeldOut
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.settings import LexiconSettings

THESIS_COMPONENTS = 11
"""Of its 30 features. Longer vectors keep an eighth of their length."""

MAX_EXEMPLARS = 8000
"""Every region is compared with each of them."""

_SHRINKAGE = 0.1
"""Ten labelled photos give fewer regions of a class than it has dimensions."""


def choose_photos(keywords: csr_array, count: int) -> Array:
    """The rows that a person with time for `count` would label: those that cover most words."""
    having = keywords.astype(np.float64)
    covered = np.zeros(keywords.shape[1])
    chosen: list[int] = []
    for _ in range(min(count, keywords.shape[0])):
        gains = having @ (1 + covered) ** -2
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered[keywords[[chosen[-1]]].indices] += 1
    return np.sort(chosen)


def labelled_photos(data: TrainingSet) -> Array:
    """The rows of the photos that have a labelled region."""
    starts = data.pictures.region_starts
    return np.unique(np.searchsorted(starts, data.named_regions[:, 0], side="right") - 1)


def label_count(data: TrainingSet) -> int:
    if (count := len(np.unique(data.named_regions[:, 1]))) < 2:
        raise SearchEngineError(
            "This --strategy needs regions labelled with two words or more; give --masks, or "
            "name some regions in the browser."
        )
    return count


def label_codebook(data: TrainingSet, settings: LexiconSettings, *, classify: bool) -> Codebook:
    """A blob for each label. With `classify`, a blob's word is its label, whatever EM says."""
    label_count(data)
    regions = data.pictures.regions_of(labelled_photos(data))
    words = np.full(len(regions), UNNAMED)
    words[np.searchsorted(regions, data.named_regions[:, 0])] = data.named_regions[:, 1]
    kept = np.sort(np.random.default_rng(settings.seed).permutation(len(regions))[:MAX_EXEMPLARS])
    vectors = data.pictures.region_vectors[regions[kept]].astype(np.float32)
    blob_words, blobs = np.unique(words[kept], return_inverse=True)
    mean, projection = _discriminants(vectors, blobs, settings)
    return Codebook(
        size=len(blob_words),
        centres=(vectors - mean) @ projection,
        mean=mean,
        projection=projection,
        labels=blobs.astype(np.int32),
        words=blob_words if classify else None,
    )


def _discriminants(vectors: Array, blobs: Array, settings: LexiconSettings) -> tuple[Array, Array]:
    """The mean and the matrix that standardize, then apply PCA, then LDA."""
    scaler = StandardScaler().fit(vectors)
    projection = np.diag(1 / scaler.scale_)
    if settings.features:
        if not all(0 <= column < len(projection) for column in settings.features):
            raise SearchEngineError(f"The regions have only {len(projection)} features.")
        projection = projection[:, list(settings.features)]
    wanted = settings.components or max(THESIS_COMPONENTS, projection.shape[1] // 8)
    centred = vectors - scaler.mean_
    pca = PCA(min(wanted, len(vectors) - 1, projection.shape[1]), svd_solver="full")
    projection = projection @ pca.fit(centred @ projection).components_.T
    # Where no class has two different regions there is no spread within classes to measure.
    if len(np.unique(np.column_stack([blobs, vectors]), axis=0)) > blobs.max() + 1:
        lda = LinearDiscriminantAnalysis(solver="eigen", shrinkage=_SHRINKAGE)
        with warnings.catch_warnings():
            # A word with one labelled region adds no spread, which is right.
            warnings.filterwarnings("ignore", "Only one sample available")
            lda.fit(centred @ projection, blobs)
        projection = projection @ lda.scalings_[:, : blobs.max()]
    return scaler.mean_.astype(np.float32), projection.astype(np.float32)


def without_labelled(held_out: HeldOut, data: TrainingSet) -> HeldOut | None:
    """Blobs made from a photo's labels have seen that photo, so it cannot count as held out."""
    photos = ~np.isin(held_out.rows, labelled_photos(data))
    if not photos.any():
        return None
    regions = np.repeat(photos, np.diff(data.pictures.region_starts)[held_out.rows])
    annotations = held_out.annotations
    by_photo = ("scores", "probabilities", "priorities", "best_regions")
    kept = {
        name: values[np.flatnonzero(photos if name in by_photo else regions)]
        for name, values in vars(annotations).items()
    }
    return replace(
        held_out,
        rows=held_out.rows[photos],
        annotations=Annotations(**kept),
        cooccurrence_scores=held_out.cooccurrence_scores[photos],
    )
