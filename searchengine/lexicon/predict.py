"""Asks a model about stored pictures. Segments are filled, and their gaps answered, from here."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from searchengine.arrays import Array
from searchengine.lexicon.settings import WORDS_A_PHOTO
from searchengine.metrics import best_words

if TYPE_CHECKING:
    from searchengine.lexicon.annotations import Annotations
    from searchengine.lexicon.examples import Pictures
    from searchengine.lexicon.model import Model

STORED_FROM = 0.1
"""Segments hold every prediction at least this probable, whatever its word's cut-off."""


class Predictions(NamedTuple):
    """Of one word, by rising picture id."""

    picture_id: Array
    probability: Array
    score: Array
    region: Array


def chosen_words(annotations: "Annotations", cutoffs: Array, shown: Array) -> Array:
    """(photos, words) bool: each photo's best five of the `shown` words, and all over a cut-off."""
    best = best_words(np.where(shown, annotations.priorities, -np.inf), WORDS_A_PHOTO) & shown
    return np.asarray(best | (annotations.probabilities >= cutoffs))


def predict_words(
    model: "Model", photos: "Pictures", pictures: Array, columns: Array
) -> dict[int, Predictions]:
    """Every one of the pictures for each of the model's columns, by word id."""
    shape = (len(columns), len(pictures))
    probabilities, scores = np.empty(shape, np.float32), np.empty(shape, np.float32)
    regions = np.empty(shape, np.uint8)
    done = 0
    for batch in photos.batches(pictures, len(model.word_ids)):
        span, annotations = slice(done, done := done + len(batch)), model.predict(batch)
        probabilities[:, span] = annotations.probabilities[:, columns].T
        scores[:, span] = annotations.scores[:, columns].T
        regions[:, span] = annotations.best_regions[:, columns].T
    return {
        int(word_id): Predictions(pictures, probabilities[n], scores[n], regions[n])
        for n, word_id in enumerate(model.word_ids[columns])
    }
