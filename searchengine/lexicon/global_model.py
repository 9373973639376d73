"""Scores words from a photo's whole vector, in two ways that the translation table joins.

*Regression* is kernel ridge regression from the keyworded photos. *Neighbours* averages the words
of the most similar photos, where an untagged photo has the words that regression gave it: that is
how untagged photos help. Both look only at a bounded set of photos, the *landmarks*.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack, solve, solve_triangular
from scipy.sparse import csr_array, vstack

from searchengine.arrays import Array, unit
from searchengine.lexicon.blobs import listed_matrix, soft_nearest
from searchengine.lexicon.examples import Examples, Pictures

KERNEL_SHARPNESS = 1.7
RIDGE = 0.2
NEIGHBOURS = 10
NEIGHBOUR_SHARPNESS = 10.0
MAX_LANDMARKS = 5000
MAX_COEFFICIENTS = 30_000_000
"""Landmarks times words."""
MAX_ANSWERED = 3000
"""Further landmarks: photos with a word confirmed or rejected, and not keyworded as a whole."""
_WORDS_AN_UNTAGGED_LANDMARK = 40
_BLOCK = 2500


@dataclass(frozen=True)
class WholePhotoModel:
    mean: Array
    """(dimensions,): of the collection's unit vectors."""
    landmarks: Array
    """(landmarks, dimensions), as stored: keyworded photos, then answered, then untagged."""
    landmark_ids: Array
    coefficients: Array
    """(keyworded and answered landmarks, words)"""
    landmark_words: csr_array
    """(landmarks, words): keywords, or else what regression says."""
    taught_ids: Array
    """(keyworded,): picture ids, rising."""
    taught_words: csr_array
    """(keyworded, words)"""
    leverages: Array
    """(keyworded,): the share of a photo's regression scores that its own keywords make up."""

    def weigh(self, photos: Pictures) -> tuple[Array, Array, Array]:
        """(photos, words) each: regression, neighbours, and the keywords that it was taught.

        A taught photo is scored as if it had been left out, so that the words it lacks can be
        suggested.
        """
        likeness = self._likeness(photos.photo_vectors)
        regression = _kernel(likeness[:, : len(self.coefficients)]) @ self.coefficients
        places = np.searchsorted(self.taught_ids, photos.picture_ids).clip(
            0, len(self.leverages) - 1
        )
        taught = (self.taught_ids[places] == photos.picture_ids)[:, None]
        own = self.taught_words[places].toarray() * taught
        leverages = self.leverages[places, None] * taught
        likeness[photos.picture_ids[:, None] == self.landmark_ids] = -2
        nearest = soft_nearest(likeness, NEIGHBOURS, NEIGHBOUR_SHARPNESS)
        neighbours = listed_matrix(*nearest, len(self.landmarks)) @ self.landmark_words
        return (regression - leverages * own) / (1 - leverages), neighbours.toarray(), own

    @cached_property
    def _directions(self) -> Array:
        return _directions(self.landmarks, self.mean)

    def _likeness(self, vectors: Array) -> Array:
        likeness: Array = _directions(vectors, self.mean) @ self._directions.T
        return likeness


def fit_wholes(examples: Examples, rows: Array, seed: int, *, final: bool) -> WholePhotoModel:
    """Learns from what was said of `rows`, and takes every other photo as untagged.

    Only a `final` model is asked about the photos that it was taught, so only it has leverages.
    """
    random, vectors = np.random.default_rng(seed), examples.photos.photo_vectors
    words = len(examples.word_ids)
    most = min(MAX_LANDMARKS, MAX_COEFFICIENTS // words)
    keyworded = rows[examples.keyworded[rows]]
    answered = np.sort(random.permutation(np.setdiff1d(rows, keyworded))[:MAX_ANSWERED])
    targets = examples.keywords[keyworded].astype(np.float32)
    chosen = _rare_words_first(targets, most, random)
    others = random.permutation(np.setdiff1d(np.flatnonzero(examples.present), rows))
    untagged = np.sort(others[: max(most - len(chosen) - len(answered), 0)])
    landmarks = np.concatenate([keyworded[chosen], answered, untagged])
    mean = unit(vectors[landmarks]).mean(axis=0)
    directions = _directions(vectors[landmarks], mean)
    basis, asked = directions[: len(chosen)], directions[len(chosen) :][: len(answered)]

    gram = _kernel(basis @ basis.T)
    factor = _factor(gram, RIDGE)
    if len(chosen) == len(keyworded):
        coefficients = cho_solve((factor, True), targets.toarray(), check_finite=False)
        leverages = _exact_leverages(factor) if final else np.zeros(len(chosen))
    else:
        coefficients, leverages = _through_landmarks(
            _Kernels(vectors, keyworded, mean, basis), gram, targets, final
        )
    if len(answered):
        answers = examples.keywords[answered].astype(np.int8) - examples.rejections[answered]
        coefficients = _heed(answers, asked, basis, factor, coefficients)

    guesses = _kernel(directions[len(chosen) :] @ directions[: len(coefficients)].T) @ coefficients
    ids = examples.photos.picture_ids
    return WholePhotoModel(
        mean=mean,
        landmarks=vectors[landmarks],
        landmark_ids=ids[landmarks],
        coefficients=np.ascontiguousarray(coefficients, np.float32),
        landmark_words=vstack([targets[chosen], _strongest(guesses)], format="csr"),
        taught_ids=ids[keyworded],
        taught_words=targets,
        leverages=leverages.astype(np.float32),
    )


def _directions(vectors: Array, mean: Array) -> Array:
    return unit(unit(vectors) - mean)


def _kernel(likeness: Array) -> Array:
    scaled: Array = likeness - 1
    scaled *= KERNEL_SHARPNESS
    np.exp(scaled, out=scaled)
    return scaled


def _factor(symmetric: Array, ridge: float) -> Array:
    """The lower Cholesky factor, with `ridge` added to the diagonal."""
    ridged = symmetric.T.copy(order="F")
    ridged[np.diag_indices_from(ridged)] += ridge
    factor: Array = cholesky(ridged, lower=True, overwrite_a=True, check_finite=False)
    return factor


def _rare_words_first(targets: csr_array, count: int, random: np.random.Generator) -> Array:
    """A sample of the rows, rising, in which every word keeps some photos."""
    rarities = targets @ (1 / targets.sum(axis=0).clip(1))
    return np.sort(np.argsort(-rarities / random.exponential(size=len(rarities)))[:count])


def _exact_leverages(factor: Array) -> Array:
    inverse, _ = lapack.strtri(factor, lower=True)
    leverages: Array = 1 - RIDGE * np.einsum("ij,ij->j", inverse, inverse)
    return leverages


@dataclass(frozen=True)
class _Kernels:
    """The kernel between many photos and the landmarks, a block of rows at a time."""

    vectors: Array
    rows: Array
    mean: Array
    basis: Array

    def __iter__(self) -> Iterator[tuple[slice, Array]]:
        for start in range(0, len(self.rows), _BLOCK):
            span = slice(start, start + _BLOCK)
            yield (
                span,
                _kernel(_directions(self.vectors[self.rows[span]], self.mean) @ self.basis.T),
            )


def _through_landmarks(
    kernels: _Kernels, gram: Array, targets: csr_array, final: bool
) -> tuple[Array, Array]:
    """Nyström's form, (K'K + ridge gram) c = K'Y, whose time is linear in the photos."""
    # K'K squares the condition number, which float32 cannot hold.
    normal = np.asfortranarray(gram.T, np.float64) * RIDGE
    moments = np.zeros((targets.shape[1], len(gram)))
    for span, block in kernels:
        normal = blas.dsyrk(1, block.T.astype(np.float64), 1, normal, lower=True, overwrite_c=True)
        moments += targets[span].T @ block
    factor = _factor(normal.T, 1e-3)
    coefficients = cho_solve((factor, True), moments.T, check_finite=False).astype(np.float32)
    leverages, factor = np.zeros(targets.shape[0]), factor.astype(np.float32)
    for span, block in kernels if final else ():
        whitened = solve_triangular(factor, block.T, lower=True, check_finite=False)
        leverages[span] = np.einsum("ij,ij->j", whitened, whitened)
    return coefficients, leverages


def _heed(
    answers: csr_array, asked: Array, basis: Array, factor: Array, coefficients: Array
) -> Array:
    """Adds yes (1) and no (-1) answers about single words, which say nothing of other words.

    Ridge regression is the mean of a Gaussian process, so each word's regression is conditioned
    on its own answers. The result has a row for each of `basis` and then for each of `asked`.
    """
    cross = _kernel(asked @ basis.T)
    reach = cho_solve((factor, True), cross.T, check_finite=False)
    covariance = _kernel(asked @ asked.T) - cross @ reach
    covariance[np.diag_indices_from(covariance)] += RIDGE
    guesses = cross @ coefficients
    pulls = np.zeros_like(guesses)
    by_word = answers.tocsc()
    for word in np.flatnonzero(np.diff(by_word.indptr)):
        span = slice(by_word.indptr[word], by_word.indptr[word + 1])
        photos = by_word.indices[span]
        surprise = (by_word.data[span] > 0) - guesses[photos, word]
        pulls[photos, word] = solve(covariance[np.ix_(photos, photos)], surprise, assume_a="pos")
    return np.vstack([coefficients - reach @ csr_array(pulls), pulls])


def _strongest(guesses: Array) -> csr_array:
    count = min(_WORDS_AN_UNTAGGED_LANDMARK, guesses.shape[1])
    words = np.argpartition(guesses, -count)[:, -count:]
    values = np.take_along_axis(guesses, words, axis=1).clip(0, 1)
    return listed_matrix(words, values, guesses.shape[1])
