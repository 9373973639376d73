"""Finds the pictures, and their regions, that show any word or description.

A description is scored by the photo's fit and its best region's. It has no rivals, as a word of the
collection has: "vehicle" must not lose to "bus", nor "Stuhl" to "chair". To stay quick, only the
regions of the pictures that fit best as a whole are looked at.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np
from scipy.special import expit

from searchengine.arrays import Array, unit
from searchengine.lexicon.model import MAX_PROBABILITY
from searchengine.lexicon.settings import CUTOFF
from searchengine.lexicon.synonyms import synonym_log_odds
from searchengine.lexicon.text_model import BACKGROUND, TextModel, presence_shifts
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot
from searchengine.vision.packing import PHOTO_STEP, unpack_regions
from searchengine.vision.text_vectors import description_vector, word_vectors

__all__ = ["CALIBRATED", "CUTOFF", "Describer", "word_directions"]

CALIBRATED = False
"""Nothing in the collection has measured a description's probabilities."""

MAX_BY_REGIONS = 4000
PARAGRAPH_WORDS = 25
"""No photo shows all that a paragraph says, so it gets the closest ones however far they are."""

_BY_PHOTO, _BY_REGION = (0.74, -3.9), (0.18, 0.62, -5.45)
"""Logistic regressions on the photo's fit alone, and on that and its best region's."""
_SENTENCE_WEIGHT, _HALFWAY_WORDS = 2.0, 4
"""A sentence is about a whole photo, so the longer a text, the more the photo's own fit counts."""
_VAGUE_FIT, _CLEAR_LOG_ODDS = 2.0, 1.5
"""Letters that mean nothing are taken for a file's name, which half fits every photo."""
_NEAR_BEST = 1.5
"""A region whose fit is within this of the picture's best shows the same thing."""
_MAX_FOR_PRESENCE = 20_000
_BLOCK = 1024
"""Rows widened to float32 at once: they stay in the processor's cache."""
_ROWS_A_THREAD = 50_000


class Describer:
    """For a snapshot that has the text model's vectors."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._pictures = snapshot, snapshot.pictures
        self._text_model = _text_model(snapshot)
        listed = snapshot.columns("SELECT DISTINCT picture_id FROM images WHERE picture_id NOTNULL")
        self._present = np.sort(listed["picture_id"])
        self.probabilities = lru_cache(8)(self._probabilities)

    def regions(self, text: str, picture_ids: Array) -> tuple[Array, Array]:
        """The pictures and numbers of the regions that show it: one or more each, best first."""
        fits = self._region_fits(self._direction(text), picture_ids)
        # A large region is more often the thing's surroundings, which take in its fit.
        areas = self._pictures.region_areas[self._pictures.regions_of(picture_ids)]
        fits[np.isfinite(fits)] -= self._text_model.for_texts(
            description_vector(text)[None]
        ).size_penalties(areas)[:, 0]
        order = np.argsort(-fits, axis=1, kind="stable")
        ranked = np.take_along_axis(fits, order, axis=1)
        rows, places = np.nonzero(ranked >= ranked[:, :1] - _NEAR_BEST)
        return picture_ids[rows], order[rows, places] + 1

    def _probabilities(self, text: str) -> Array:
        """(pictures,): that each shows it; NaN for one that no photo has any more."""
        present, direction = self._present, self._direction(text)
        assert self._pictures.text_vectors is not None
        fits = _scan(self._pictures.text_vectors, PHOTO_STEP * direction)[present]
        log_odds = _BY_PHOTO[0] * fits + _BY_PHOTO[1]
        best = _best(log_odds, MAX_BY_REGIONS)
        region_fits = self._region_fits(direction, present[best]).max(axis=1)
        log_odds[best] = _BY_REGION[0] * fits[best] + _BY_REGION[1] * region_fits + _BY_REGION[2]

        words = len(text.split())
        weight = _SENTENCE_WEIGHT * (words - 1) ** 2 / ((words - 1) ** 2 + _HALFWAY_WORDS**2)
        log_odds += weight * (fits - min(5 + words / 2, 11))
        sample = slice(None, None, len(fits) // _MAX_FOR_PRESENCE + 1)
        log_odds += presence_shifts(log_odds[sample, None])
        top = log_odds.max()
        if words >= PARAGRAPH_WORDS:
            log_odds -= min(top - 2, 0)
        elif np.median(fits[sample]) > _VAGUE_FIT and top < _CLEAR_LOG_ODDS:
            log_odds -= max(top + 1, 0)
        probabilities = np.full(len(self._pictures), np.nan, np.float32)
        # Tamed, or the best photos would all round to the same probability.
        probabilities[present] = expit(5 * np.arcsinh(log_odds / 5))
        self._borrow(direction, probabilities)
        return MAX_PROBABILITY * probabilities

    def _borrow(self, direction: Array, probabilities: Array) -> None:
        """Takes in what is known of the collection's words that probably mean the same."""
        model = self._snapshot.model
        if model is None or model.text_model is None:
            return
        chances = expit(synonym_log_odds(direction[None], model.text_model.words)[0])
        for column in np.flatnonzero((chances > 0.5) & (model.examples > 0)):
            parameters = {"word": int(model.word_ids[column])}
            found = self._snapshot.columns(sql("search/word_evidence"), parameters)
            np.maximum.at(
                probabilities, found["picture_id"], chances[column] * found["probability"]
            )

    def _direction(self, text: str) -> Array:
        return np.asarray(self._text_model.for_texts(description_vector(text)).words)

    def _region_fits(self, direction: Array, picture_ids: Array) -> Array:
        """(pictures, most regions), padded with minus infinity."""
        pictures = self._pictures
        assert pictures.region_text_vectors is not None
        regions = pictures.regions_of(picture_ids)
        blocks = np.array_split(regions, len(regions) // _BLOCK + 1)
        fits = [
            np.vecdot(unpack_regions(pictures.region_text_vectors[b]), direction) for b in blocks
        ]
        counts = pictures.region_starts[picture_ids + 1] - pictures.region_starts[picture_ids]
        padded = np.full((len(counts), counts.max(initial=1)), -np.inf, np.float32)
        padded[np.arange(padded.shape[1]) < counts[:, None]] = np.concatenate(fits)
        return padded


def word_directions(snapshot: Snapshot, texts: list[str]) -> Array:
    """(texts, dimensions) unit vectors, less the average text: close ones mean much the same."""
    vectors = word_vectors(texts, snapshot.manifest.settings.models, 1, Progress())
    return unit(_text_model(snapshot).for_texts(vectors).words)


def _text_model(snapshot: Snapshot) -> TextModel:
    if snapshot.model and snapshot.model.text_model:
        return snapshot.model.text_model
    background = word_vectors(
        BACKGROUND, snapshot.manifest.settings.models, 1, Progress(), english=True
    )
    return TextModel.of(background[:0], background, np.zeros(0))


def _best(values: Array, count: int) -> Array:
    """The places of the largest, rising."""
    return np.sort(np.argpartition(values, max(len(values) - count, 0))[-count:])


def _scan(vectors: Array, direction: Array) -> Array:
    products = np.empty(len(vectors), np.float32)

    def scan_from(first: int) -> None:
        stop = min(first + _ROWS_A_THREAD, len(vectors))
        for start in range(first, stop, _BLOCK):
            span = slice(start, min(start + _BLOCK, stop))
            # Not `dot`, for which BLAS would start threads of its own, at five times the cost.
            np.vecdot(vectors[span].astype(np.float32), direction, out=products[span])

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        list(pool.map(scan_from, range(0, len(vectors), _ROWS_A_THREAD)))
    return products
