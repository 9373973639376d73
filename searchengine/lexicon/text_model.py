"""What the text model says of photos and regions, for any word, before anybody has taught it.

A *fit* is the model's own log odds that a text describes a vector, less those of an average text.
A word must also beat its *rivals*: the background words and the collection's commonest, apart from
those that mean much the same. A region of wall fits "shed" a little, and "wall" far better.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from searchengine.arrays import Array, unit
from searchengine.lexicon.examples import Pictures
from searchengine.vision.packing import unpack_regions

_SURROUNDINGS = """sky, clouds, wall, floor, ceiling, road, pavement, grass, field, dirt, sand,
snow, water, sea, trees, bushes, leaves, mountains, rocks, building, fence, curtain, carpet,
cabinet, shelf, countertop, plate, shadow, darkness, blur, plain background, railway track,
sports ground"""
_THINGS = """window, door, roof, wood, metal, cloth, paper, pole, sign, light, stairs, box, food,
furniture, pattern, person, animal, dog, cat, bird, horse, fish, insect, flower, car, truck, boat,
aircraft, bicycle, chair, table, bed, lamp, bag, bottle, cup, book, toy, tool, machine, screen,
clothes, fruit, painting, statue"""
BACKGROUND = [word.strip() for word in f"{_SURROUNDINGS},{_THINGS}".split(",")]
"""What a region may show that is none of the collection's words."""
_SURROUNDING_COUNT = _SURROUNDINGS.count(",") + 1
"""Only these keep a region from being named: a window or a roof is part of "building"."""

LOGIT_SCALE = 112.0
"""SigLIP 2's own: it turns a cosine into log odds."""
MAX_RIVAL_WORDS = 300
ALIKE_FROM, ALIKE_SOFTNESS = 0.62, 0.05
"""Two texts with this cosine are half alike: sky and clouds, but not yet cat and dog."""

CONTEXT = 0.7
"""Every region's vector takes in its photo's: the sky behind an aeroplane fits "aeroplane". To tell
where a word is, this share of the photo's fit is taken off."""

AREA_WEIGHT, _USUAL_AREA = 2.0, 0.03
"""Things break into many regions and their surroundings into few, so a large one is no thing."""
NAMED_SURROUNDINGS = 3.0
"""Taken from the background's fit where six or more surroundings are among the words."""

WEIGHTS = np.array([0.18, 0.22, 0.25, 0.28], np.float32)
BIAS = -1.6
"""Of the photo's fit, the best region's fit, its lead over its rivals, and the log of the area.

Between two logistic regressions on training photos: one with the rivals, which is better in
English, and one without, which is better in other languages.
"""

_USUAL_PREVALENCE = 0.04
"""Of a word, in the photos on which the weights were fitted."""


class TextScores(NamedTuple):
    log_odds: Array
    """(photos, words): that the photo shows the word."""
    photo_fits: Array
    """(photos, words)"""
    log_areas: Array
    """(photos, words): of the share of the photo that the word is expected to cover."""
    region_margins: Array
    """(regions, words + 1): each word's fit, without its context, less the region's best.

    The last column is the best background word.
    """


@dataclass(frozen=True)
class TextModel:
    centre: Array
    """(dimensions,): the mean of the background words' vectors."""
    background: Array
    """(background words, dimensions). These and `words` are directions: a fit is a product."""
    words: Array
    rival_columns: Array

    @classmethod
    def of(cls, word_vectors: Array, background_vectors: Array, examples: Array) -> "TextModel":
        centre = background_vectors.mean(axis=0)
        words, background = (LOGIT_SCALE * (v - centre) for v in (word_vectors, background_vectors))
        commonest = np.argsort(-examples, kind="stable")[: np.count_nonzero(examples)]
        return cls(centre, background, words, commonest[:MAX_RIVAL_WORDS])

    def for_texts(self, vectors: Array) -> "TextModel":
        """The same model, asked about other words or descriptions."""
        words = LOGIT_SCALE * (vectors - self.centre)
        return replace(self, words=words, rival_columns=self.rival_columns[:0])

    def scores(self, pictures: Pictures) -> TextScores:
        assert pictures.text_vectors is not None and pictures.region_text_vectors is not None
        photos, regions = unit(pictures.text_vectors), unpack_regions(pictures.region_text_vectors)
        photo_fits, fits = photos @ self.words.T, regions @ self.words.T
        rivals = np.hstack([regions @ self.background.T, fits[:, self.rival_columns]])
        top = rivals.max(axis=1, keepdims=True)
        # As odds, the leads need no logarithm until each photo's best is known.
        odds = np.exp(fits - top) / (np.exp(rivals - top) @ self._rivalry)
        covered = pictures.by_photo(np.sum, pictures.region_areas[:, None] * odds / (1 + odds))
        best = pictures.by_photo(np.max, fits), np.log(pictures.by_photo(np.max, odds))
        log_areas = np.log(covered + 1e-4)
        log_odds = np.stack([photo_fits, *best, log_areas], axis=-1) @ WEIGHTS + BIAS

        owners, count = pictures.region_photos, len(self._surroundings)
        fits -= CONTEXT * photo_fits[owners] + self.size_penalties(pictures.region_areas)
        background = rivals[:, :count] - CONTEXT * (photos @ self._surroundings.T)[owners]
        margins = np.column_stack([fits, (background + self._surrounding_offsets).max(axis=1)])
        margins -= margins.max(axis=1, keepdims=True)
        return TextScores(log_odds, photo_fits, log_areas, margins)

    def size_penalties(self, areas: Array) -> Array:
        """(regions, words): taken from a fit to tell where in its photo a word is."""
        return np.outer(AREA_WEIGHT * np.log(areas / _USUAL_AREA).clip(0), self._things)

    def alike(self, columns: Array) -> Array:
        """(columns, words) from 0 to 1: how far these words mean the same as each word."""
        return _alike(self.words[columns], self.words)

    @property
    def _surroundings(self) -> Array:
        return self.background[:_SURROUNDING_COUNT]

    @cached_property
    def _rivalry(self) -> Array:
        """(rivals, words) from 0 to 1, the background words first."""
        return 1 - _alike(np.vstack([self.background, self.words[self.rival_columns]]), self.words)

    @cached_property
    def _things(self) -> Array:
        """(words,) from 0 to 1: how unlike any of the surroundings each is."""
        nearest = cosines(self.words, self._surroundings).max(axis=1)
        return np.asarray(expit((0.45 - nearest) / 0.07))

    @cached_property
    def _surrounding_offsets(self) -> Array:
        """Sky is no background where it is one of the collection's words. And people who have
        words for several surroundings call a field "grass" and a pavement "road"."""
        unnamed = self._rivalry[: len(self._surroundings)].min(axis=1, initial=1)
        return np.asarray(np.log(unnamed) - NAMED_SURROUNDINGS * min((1 - unnamed).sum() / 6, 1))


def cosines(first: Array, second: Array) -> Array:
    products: Array = unit(first) @ unit(second).T
    return products


def presence_shifts(log_odds: Array) -> Array:
    """(words,), 0 or less: what to add to (photos, words) log odds of words that may be absent.

    The more photos there are, the more of them look like a word by chance. So each word's
    prevalence is estimated by EM (Saerens et al., 2002), and its log odds fall with it.
    """
    ratios = np.exp((log_odds - logit(_USUAL_PREVALENCE)).clip(-20, 20), dtype=np.float32)
    prevalence = np.full(log_odds.shape[1], _USUAL_PREVALENCE, np.float32)
    for _ in range(20):
        found = prevalence * ratios
        found /= found + 1 - prevalence
        prevalence = (found.sum(axis=0) + 1) / (len(ratios) + 1 / _USUAL_PREVALENCE)
    return np.asarray(
        np.minimum(logit(prevalence) - logit(_USUAL_PREVALENCE / 3), 0) / 2, np.float32
    )


def _alike(first: Array, second: Array) -> Array:
    return np.asarray(expit((cosines(first, second) - ALIKE_FROM) / ALIKE_SOFTNESS))
