"""Scores words from a photo's whole vector, by kernel ridge regression on the labelled photos.

It has two outputs for each word: the *regression* of the labels, and that of their *residuals*,
the labels less what the text model expected. It looks only at a bounded set of photos, the
*landmarks*.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack, solve, solve_triangular
from scipy.sparse import csr_array, hstack, vstack

from searchengine.arrays import Array, unit
from searchengine.lexicon.examples import Pictures, TrainingSet
from searchengine.lexicon.labels import Labels, rare_words_first

KERNEL_SHARPNESS = 1.7
RIDGE = 0.15
MAX_LANDMARKS = 5000
MAX_COEFFICIENTS = 30_000_000
"""Landmarks times outputs."""
MAX_PARTLY_LABELLED = 3000
"""Further landmarks: photos that have only been confirmed, rejected or filed under some words."""
_MAX_AVERAGED = 2000
_BLOCK = 2500


@dataclass(frozen=True)
class GlobalModel:
    mean: Array
    """(dimensions,): of the collection's unit vectors."""
    landmarks: Array
    """(landmarks, dimensions), as stored: keyworded photos, then partly labelled ones."""
    coefficients: Array
    """(landmarks, outputs)"""
    trained_ids: Array
    """(keyworded,): picture ids, rising."""
    trained_targets: csr_array
    """(keyworded, outputs)"""
    leverages: Array
    """(keyworded,): the share of a photo's outputs that its own targets make up."""
    text_from: int
    """The column at which the text model's vector follows the first encoder's."""

    def predict(self, pictures: Pictures) -> Array:
        """(photos, outputs). A keyworded photo is scored as if it had been left out, so that the
        words it lacks can be suggested."""
        directions = _directions(_vectors(pictures, slice(None)), self.mean, self.text_from)
        outputs = _kernel(directions, self._landmark_directions) @ self.coefficients
        leverages = own_rows(pictures, self.trained_ids, self.leverages[:, None])
        return np.asarray((outputs - leverages * self.own_targets(pictures)) / (1 - leverages))

    def own_targets(self, pictures: Pictures) -> Array:
        """(photos, outputs): what it was trained on for these very photos, or 0."""
        return own_rows(pictures, self.trained_ids, self.trained_targets)

    @cached_property
    def _landmark_directions(self) -> Array:
        return _directions(self.landmarks, self.mean, self.text_from)


def own_rows(pictures: Pictures, ids: Array, values: Array | csr_array) -> Array:
    """Each picture's row of `values`, which has one for each of the `ids`; zeros for the others."""
    _, rows, places = np.intersect1d(pictures.picture_ids, ids, return_indices=True)
    own = np.zeros((len(pictures), values.shape[1]), np.float32)
    own[rows] = csr_array(values[places]).toarray()
    return own


def fit_global_model(
    data: TrainingSet, labels: Labels, rows: Array, seed: int, *, final: bool
) -> GlobalModel:
    """Only a `final` model is asked about its own training photos, so only it has leverages."""
    random, pictures = np.random.default_rng(seed), data.pictures
    keyworded = rows[data.keyworded[rows]]
    partly = np.sort(random.permutation(np.setdiff1d(rows, keyworded))[:MAX_PARTLY_LABELLED])
    blocks = np.array_split(keyworded, len(keyworded) // _BLOCK + 1)
    targets = vstack([_targets(data, labels, block)[0] for block in blocks], "csr")
    most = min(MAX_LANDMARKS, MAX_COEFFICIENTS // targets.shape[1])
    chosen = keyworded[rare_words_first(data.keywords[keyworded], most, random)]

    present, text_from = np.flatnonzero(data.present), pictures.photo_vectors.shape[1]
    averaged = _vectors(pictures, present[:: len(present) // _MAX_AVERAGED + 1])
    # Shrunk, or in a collection of one photo that photo would have no direction.
    mean = np.hstack([unit(part) for part in _parts(averaged, text_from)]).sum(axis=0)
    mean /= len(averaged) + 1

    def directions(some: Array) -> Array:
        return _directions(_vectors(pictures, some), mean, text_from)

    basis = directions(chosen)
    gram = _kernel(basis, basis)
    factor = _factor(gram, RIDGE)
    if len(chosen) == len(keyworded):
        coefficients = cho_solve((factor, True), targets.toarray(), check_finite=False)
        leverages = _exact_leverages(factor) if final and len(chosen) else np.zeros(len(chosen))
    else:
        coefficients, leverages = _through_landmarks(
            lambda: (_kernel(directions(block), basis) for block in blocks), gram, targets, final
        )
    if len(partly):
        answers, answered = _targets(data, labels, partly)
        coefficients = _condition(
            answers, answered, directions(partly), basis, factor, coefficients
        )
    return GlobalModel(
        mean=mean,
        landmarks=_vectors(pictures, np.r_[chosen, partly]),
        coefficients=np.ascontiguousarray(coefficients, np.float32),
        trained_ids=pictures.picture_ids[keyworded],
        trained_targets=targets,
        leverages=leverages.astype(np.float32),
        text_from=text_from,
    )


def _targets(data: TrainingSet, labels: Labels, rows: Array) -> tuple[csr_array, Array]:
    """(rows, outputs) each: the targets, and whether anything is known of each."""
    targets, expected, certainty = labels.observed(data, rows)
    outputs = [targets]
    if data.word_vectors is not None:
        outputs.append(targets - certainty * expected)
    sparse = hstack([csr_array(each) for each in outputs], "csr", np.float32)
    return sparse, np.tile(certainty > 0.25, len(outputs))


def _vectors(pictures: Pictures, rows: Array | slice) -> Array:
    stored = (pictures.photo_vectors, pictures.text_vectors)
    return np.hstack([each[rows] for each in stored if each is not None])


def _parts(vectors: Array, text_from: int) -> list[Array]:
    return np.split(vectors, [text_from] if text_from < vectors.shape[-1] else [], axis=-1)


def _directions(vectors: Array, mean: Array, text_from: int) -> Array:
    """Unit vectors in which each encoder has an equal part."""
    pairs = zip(_parts(vectors, text_from), _parts(mean, text_from), strict=True)
    return unit(np.hstack([unit(unit(part) - middle) for part, middle in pairs]))


def _kernel(first: Array, second: Array) -> Array:
    """A Gaussian kernel less its constant term, so that a photo says nothing of unrelated ones."""
    kernel: Array = first @ second.T
    kernel *= KERNEL_SHARPNESS
    np.expm1(kernel, out=kernel)
    kernel /= np.float32(np.expm1(KERNEL_SHARPNESS))
    return kernel


def _factor(symmetric: Array, ridge: float) -> Array:
    """The lower Cholesky factor, with `ridge` added to the diagonal."""
    ridged = symmetric.T.copy(order="F")
    ridged[np.diag_indices_from(ridged)] += ridge
    factor: Array = cholesky(ridged, lower=True, overwrite_a=True, check_finite=False)
    return factor


def _exact_leverages(factor: Array) -> Array:
    inverse, _ = lapack.strtri(factor, lower=True)
    leverages: Array = 1 - RIDGE * np.einsum("ij,ij->j", inverse, inverse)
    return leverages


def _through_landmarks(
    kernels: Callable[[], Iterator[Array]], gram: Array, targets: csr_array, final: bool
) -> tuple[Array, Array]:
    """Nyström's form, (K'K + ridge gram) c = K'Y, whose time is linear in the photos.

    `kernels` gives K, between the photos and the landmarks, a block of rows at a time.
    """
    # K'K squares the condition number, which float32 cannot hold.
    normal = np.asfortranarray(gram.T, np.float64) * RIDGE
    moments, done = np.zeros((targets.shape[1], len(gram))), 0
    for block in kernels():
        normal = blas.dsyrk(1, block.T.astype(np.float64), 1, normal, lower=True, overwrite_c=True)
        moments += targets[done : (done := done + len(block))].T @ block
    factor = _factor(normal.T, 1e-3)
    coefficients = cho_solve((factor, True), moments.T, check_finite=False).astype(np.float32)
    if not final:
        return coefficients, np.zeros(done)
    factor = factor.astype(np.float32)
    whitened = (solve_triangular(factor, k.T, lower=True, check_finite=False) for k in kernels())
    return coefficients, np.concatenate([np.einsum("ij,ij->j", each, each) for each in whitened])


def _condition(
    answers: csr_array,
    answered: Array,
    asked: Array,
    basis: Array,
    factor: Array,
    coefficients: Array,
) -> Array:
    """Adds photos whose targets are known for some outputs, and say nothing of the others.

    Ridge regression is the mean of a Gaussian process, so each output is conditioned on its own
    answers. The result has a row for each of `basis` and then for each of `asked`.
    """
    cross = _kernel(asked, basis)
    reach = cho_solve((factor, True), cross.T, check_finite=False)
    covariance = _kernel(asked, asked) - cross @ reach
    covariance[np.diag_indices_from(covariance)] += RIDGE
    surprises = answers.toarray() - cross @ coefficients
    pulls = np.zeros_like(surprises)
    # Folders' words are all known for the same photos, and one solve does for them all.
    alike = defaultdict(list)
    for output in np.flatnonzero(answered.any(axis=0)):
        alike[answered[:, output].tobytes()].append(output)
    for outputs in alike.values():
        photos = np.flatnonzero(answered[:, outputs[0]])
        cells = np.ix_(photos, outputs)
        pulls[cells] = solve(covariance[np.ix_(photos, photos)], surprises[cells], assume_a="pos")
    return np.vstack([coefficients - reach @ csr_array(pulls), pulls])
