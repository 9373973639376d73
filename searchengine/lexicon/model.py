"""A trained model: what it says of photos, and how it is kept."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from searchengine.arrays import Array, Columns, unit
from searchengine.lexicon.annotations import UNNAMED, Annotations
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.examples import Photos

KERNEL_SHARPNESS = 2.0
TABLE_WEIGHT = 0.5
_FILE = "model.npz"


def kernel(vectors: Array, landmarks: Array) -> Array:
    similarity: Array = np.exp(KERNEL_SHARPNESS * (unit(vectors) @ landmarks.T - 1))
    return similarity


def photo_means(photos: Photos, by_region: csr_array) -> Array:
    """(photos, words): the mean of each photo's regions."""
    counts = np.diff(photos.region_starts)
    shares = np.repeat(1 / counts.clip(1), counts).astype(np.float32)
    averaging = csr_array((shares, np.arange(len(shares)), photos.region_starts))
    averaging.resize(len(photos), len(shares))
    return np.asarray((averaging @ by_region).toarray(), np.float32)


@dataclass(frozen=True)
class Model:
    word_ids: Array
    codebook: Codebook
    translation: csr_array
    """(blobs, words): p(word | blob). With a NULL word, a row sums to less than 1."""
    cutoffs: Array
    priors: Array
    """(words,): the share of training photos that have each."""
    null_threshold: float = 0.0
    annotation: str = "sum"
    landmarks: Array | None = None
    coefficients: Array | None = None
    """(landmarks, words): the whole-photo model."""
    calibration: Array | None = None
    """The weights of the score and the log prior in the log odds, and the intercept."""
    chosen: dict[str, Any] = field(default_factory=dict)
    """What training chose by itself, ready for JSON."""
    learned: dict[str, Columns] = field(default_factory=dict)
    """Tables for the index, which are not saved with the model."""

    @property
    def calibrated(self) -> bool:
        return self.calibration is not None

    def annotate(self, photos: Photos) -> Annotations:
        blobs, weights = self.codebook.assign(photos.region_vectors)
        region_words = self.codebook.matrix(blobs, weights) @ self.translation
        names, sureness = self._names(region_words)
        scores = priorities = photo_means(photos, region_words)
        if self.landmarks is not None:
            whole = kernel(photos.photo_vectors, self.landmarks) @ self.coefficients
            scores = whole + TABLE_WEIGHT * scores
            priorities = scores / np.sqrt(self.priors)
        elif self.annotation == "best":
            scores = priorities = np.zeros_like(scores)
            named = names != UNNAMED
            np.maximum.at(scores, (photos.region_photos[named], names[named]), sureness[named])
        probabilities = self.probabilities(scores)
        return Annotations(
            scores, probabilities, priorities, region_words, names, sureness, blobs, weights
        )

    def probabilities(self, scores: Array) -> Array:
        if self.calibration is None:
            return scores.clip(0, 1)
        by_score, by_prior, intercept = self.calibration
        odds = by_score * np.log(scores.clip(0) + 0.02) + by_prior * np.log(self.priors)
        return np.asarray(expit(odds + intercept), np.float32)

    def tables(self) -> dict[str, Columns]:
        return self.learned

    def save(self, folder: Path) -> None:
        parts = {f"codebook_{name}": value for name, value in vars(self.codebook).items()}
        parts |= {name: getattr(self.translation, name) for name in ("data", "indices", "indptr")}
        parts |= {**vars(self), "chosen": json.dumps(self.chosen)}
        skipped = ("codebook", "translation", "learned")
        kept = {k: v for k, v in parts.items() if v is not None and k not in skipped}
        np.savez(folder / _FILE, **kept)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        with np.load(folder / _FILE) as file:
            parts = {name: a if a.ndim else a.item() for name, a in file.items()}
        book = {f.name: parts.pop(f"codebook_{f.name}", None) for f in fields(Codebook)}
        entries = parts.pop("data"), parts.pop("indices"), parts.pop("indptr")
        translation = csr_array(entries, shape=(book["size"], len(parts["word_ids"])))
        parts["chosen"] = json.loads(parts["chosen"])
        return cls(codebook=Codebook(**book), translation=translation, **parts)

    def _names(self, region_words: csr_array) -> tuple[Array, Array]:
        if not len(self.word_ids):
            count = region_words.shape[0]
            return np.full(count, UNNAMED), np.zeros(count, np.float32)
        dense = region_words.toarray()
        sureness = dense.max(axis=1)
        null = 1 - dense.sum(axis=1)
        sure = (sureness > self.null_threshold) & (sureness >= null)
        return np.where(sure, dense.argmax(axis=1), UNNAMED), sureness.astype(np.float32)
