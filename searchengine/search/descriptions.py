"""Finds the pictures, and their regions, that show any word or description.

A description is scored by the photo's fit and its best region's. It has no rivals, as a word of the
collection has: "vehicle" must not lose to "bus", nor "Stuhl" to "chair". To stay quick, only the
regions of the pictures that fit best as a whole are looked at.
"""

import numpy as np
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon.model import MAX_PROBABILITY
from searchengine.lexicon.settings import CUTOFF
from searchengine.lexicon.synonyms import synonym_log_odds
from searchengine.lexicon.text_model import BACKGROUND, TextModel, presence_shifts
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.search.caching import remembered
from searchengine.search.products import approximate_products
from searchengine.store.snapshot import Snapshot
from searchengine.store.vectors import prefetch
from searchengine.vision.packing import PHOTO_STEP, region_products
from searchengine.vision.text_vectors import description_vector, word_vectors

__all__ = ["CALIBRATED", "CUTOFF", "Describer"]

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
_MIN_SYNONYM_CHANCE = 0.1
_NEAR_BEST = 1.5
"""A region whose fit is within this of the picture's best shows the same thing."""
_MAX_FOR_PRESENCE = 20_000


class Describer:
    def __init__(
        self, snapshot: Snapshot, present: Array, by_regions: int = MAX_BY_REGIONS
    ) -> None:
        """For a snapshot that has the text model's vectors, and the pictures that it shows."""
        self._snapshot, self._pictures, self._present = snapshot, snapshot.pictures, present
        self._by_regions, self._text_model = by_regions, _text_model(snapshot)
        self.probabilities = remembered(self._probabilities, 8)

    def regions(self, text: str, picture_ids: Array) -> tuple[Array, Array]:
        """The pictures and numbers of the regions that show it: one or more each, best first."""
        model = self._model_of(text)
        fits = self._region_fits(model.words[0], picture_ids)
        areas = self._pictures.region_areas[self._pictures.regions_of(picture_ids)]
        fits[np.isfinite(fits)] -= model.size_penalties(areas)[:, 0]
        order = np.argsort(-fits, axis=1, kind="stable")
        ranked = np.take_along_axis(fits, order, axis=1)
        rows, places = np.nonzero(ranked >= ranked[:, :1] - _NEAR_BEST)
        return picture_ids[rows], order[rows, places] + 1

    def _probabilities(self, text: str) -> Array:
        """(pictures,): that each shows it."""
        direction = self._model_of(text).words[0]
        log_odds = self._log_odds(direction, len(text.split()))
        probabilities = np.zeros(len(self._pictures), np.float32)
        probabilities[self._present] = _tamed(log_odds)
        self._borrow(direction, probabilities)
        return MAX_PROBABILITY * probabilities

    def _log_odds(self, direction: Array, words: int) -> Array:
        photos = self._pictures.text_vectors
        assert photos is not None
        fits = approximate_products(photos, PHOTO_STEP * direction)[self._present]
        log_odds = _BY_PHOTO[0] * fits + _BY_PHOTO[1]
        others = max(len(fits) - self._by_regions, 0)
        best = np.sort(np.argpartition(fits, others)[others:])
        fits[best] = np.vecdot(photos[self._present[best]], PHOTO_STEP * direction)
        region_fits = self._region_fits(direction, self._present[best]).max(axis=1)
        log_odds[best] = _BY_REGION[0] * fits[best] + _BY_REGION[1] * region_fits + _BY_REGION[2]

        weight = _SENTENCE_WEIGHT * (words - 1) ** 2 / ((words - 1) ** 2 + _HALFWAY_WORDS**2)
        log_odds += weight * (fits - min(5 + words / 2, 11))
        sample = slice(None, None, len(fits) // _MAX_FOR_PRESENCE + 1)
        log_odds += presence_shifts(log_odds[sample, None])
        top = log_odds.max(initial=-30)
        if words >= PARAGRAPH_WORDS:
            log_odds -= min(top - 2, 0)
        elif -1 < top < _CLEAR_LOG_ODDS and np.median(fits[sample]) > _VAGUE_FIT:
            log_odds -= top + 1
        return np.asarray(log_odds)

    def _borrow(self, direction: Array, probabilities: Array) -> None:
        """Takes in what is known of the collection's words that may mean the same."""
        model = self._snapshot.model
        if model is None or model.text_model is None:
            return
        chances = expit(synonym_log_odds(direction[None], model.text_model.words)[0])
        for column in np.flatnonzero((chances > _MIN_SYNONYM_CHANCE) & (model.examples > 0)):
            parameters = {"word": int(model.word_ids[column])}
            found = self._snapshot.columns(sql("search/word_evidence"), parameters)
            borrowed = chances[column] * found["probability"]
            np.maximum.at(probabilities, found["picture_id"], borrowed)

    def _model_of(self, text: str) -> TextModel:
        return self._text_model.for_texts(description_vector(text)[None])

    def _region_fits(self, direction: Array, picture_ids: Array) -> Array:
        """(pictures, most regions), padded with minus infinity."""
        pictures = self._pictures
        assert pictures.region_text_vectors is not None
        starts, stops = pictures.region_starts[picture_ids], pictures.region_starts[picture_ids + 1]
        prefetch(pictures.region_text_vectors, starts, stops)
        counts = stops - starts
        fits = np.full((len(counts), counts.max(initial=1)), -np.inf, np.float32)
        fits[np.arange(fits.shape[1]) < counts[:, None]] = region_products(
            pictures.region_text_vectors, pictures.regions_of(picture_ids), direction
        )
        return fits


def _tamed(log_odds: Array) -> Array:
    """expit(5 arcsinh(x / 5)), by quicker functions. Under a plain expit, the best photos would
    all round to the same probability."""
    fifths = log_odds / 5
    return np.asarray(1 / (1 + np.exp(5 * np.log(np.sqrt(fifths**2 + 1) - fifths))))


def _text_model(snapshot: Snapshot) -> TextModel:
    if snapshot.model and snapshot.model.text_model:
        return snapshot.model.text_model
    folder = snapshot.manifest.settings.models
    background = word_vectors(BACKGROUND, folder, 1, Progress(), english=True)
    return TextModel.of(background[:0], background, np.zeros(0))
