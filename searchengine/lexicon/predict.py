"""Asks a model about stored pictures. Segments are filled, and their gaps answered, from here."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from searchengine.arrays import Array
from searchengine.lexicon.settings import WORDS_A_PHOTO

if TYPE_CHECKING:
    from searchengine.lexicon.annotations import Annotations
    from searchengine.lexicon.examples import Pictures
    from searchengine.lexicon.model import Model

STORED_FROM = 0.1
"""Segments hold every prediction at least this probable, whatever its word's cut-off."""

_BATCH_PHOTOS = 1000
_BATCH_CELLS = 2_000_000
"""Photos times words: keeps a batch's matrices near 8 MB each."""


class Predictions(NamedTuple):
    """Of one word, by rising picture id."""

    picture_id: Array
    probability: Array
    score: Array
    region: Array


def annotate_in_batches(
    model: "Model", photos: "Pictures", rows: Array
) -> Iterator[tuple["Pictures", "Annotations"]]:
    size = min(_BATCH_PHOTOS, _BATCH_CELLS // max(len(model.word_ids), 1))
    for start in range(0, len(rows), size):
        batch = photos.take(rows[start : start + size])
        yield batch, model.annotate(batch)


def chosen_words(said: "Annotations", cutoffs: Array, shown: Array) -> Array:
    """(photos, words) bool: each photo's best five of the `shown` words, and all over a cut-off."""
    chosen: Array = said.probabilities >= cutoffs
    if count := min(WORDS_A_PHOTO, int(shown.sum())):
        demerits = np.where(shown, -said.priorities, np.inf)
        np.put_along_axis(chosen, np.argpartition(demerits, count - 1)[:, :count], True, axis=1)
    return chosen


def earning_regions(photos: "Pictures", said: "Annotations", rows: Array, columns: Array) -> Array:
    """The number, within its photo, of the region behind each (photo, word)."""
    from searchengine.lexicon.annotations import best_regions

    regions = best_regions(photos, said, rows, columns)
    return np.asarray(regions - photos.region_starts[rows] + 1, np.uint8)


def predict_words(
    model: "Model", photos: "Pictures", pictures: Array, columns: Array
) -> dict[int, Predictions]:
    """Every one of the pictures for each of the model's columns, by word id."""
    shape = (len(columns), len(pictures))
    probabilities, scores = np.empty(shape, np.float32), np.empty(shape, np.float32)
    regions = np.empty(shape, np.uint8)
    done = 0
    for batch, said in annotate_in_batches(model, photos, pictures):
        span = slice(done, done := done + len(batch))
        probabilities[:, span] = said.probabilities[:, columns].T
        scores[:, span] = said.scores[:, columns].T
        pairs = np.tile(np.arange(len(batch)), len(columns)), np.repeat(columns, len(batch))
        regions[:, span] = earning_regions(batch, said, *pairs).reshape(len(columns), -1)
    return {
        int(word_id): Predictions(pictures, probabilities[n], scores[n], regions[n])
        for n, word_id in enumerate(model.word_ids[columns])
    }
