"""Suggests words for the photo that a person is keywording, following what they tick.

The model's probabilities know nothing of the ticks, nor of the photos done since it was trained.
Both come in through *neighbours*: the most similar photos that have keywords. Each votes for its
own words, and counts for less the more it disagrees with the ticks.

The ticks are set once, and only the unticked words on offer follow. Letting the ticks follow too
saved no actions on training photos, and a person must then read the list twice.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array, unit
from searchengine.resources import sql
from searchengine.search.caching import remembered
from searchengine.store.database import listed
from searchengine.store.snapshot import Snapshot

SLOTS = 10
"""One for each number key."""

MAX_EXAMPLES = 10_000
MAX_DONE_EXAMPLES = 2000
NEIGHBOURS = 300
_PHOTOS_KEPT = 64

# These were chosen on held-out training photos of Corel-5k, COCO and MSRC, by the actions needed.
TICKED_FROM = 0.6
MODEL_WEIGHT = 0.2
"""In a vote, beside exp(sharpness * (similarity - 1)) for each neighbour."""
TICK_SHARPNESS = 20
"""Only a neighbour that is nearly the same picture outvotes the model."""
OFFER_SHARPNESS = 10
LACKING, HAVING = 0.1, 0.5
"""A neighbour's weight shrinks so for each ticked word it lacks, and unticked one it has."""


@dataclass(frozen=True)
class Suggestion:
    word: str
    merit: float
    """From 0 to 1. It orders the words, and is not a calibrated probability."""
    ticked: bool
    region_id: int | None


class Evidence(NamedTuple):
    """All that bears on one photo's words, but for the ticks."""

    words: list[str]
    predicted: Array
    """(words,): the model's probabilities, 0 where it stored none."""
    region_ids: dict[str, int]
    similarities: Array
    """(neighbours,)"""
    neighbour_words: Array
    """(neighbours, words) bool"""


class Suggester:
    """For one snapshot, whose corrections it follows. Safe to share between threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._evidence = remembered(self._read_evidence, _PHOTOS_KEPT)

    def suggest(
        self,
        image_id: int,
        present: Collection[str] = (),
        absent: Collection[str] = (),
        offered: Sequence[str] = (),
    ) -> list[Suggestion]:
        """The words for the number keys, given those that a person has ticked and unticked.

        While nothing is `offered` yet, the likely words are ticked too. A word that is offered
        keeps its key for as long as it deserves one.
        """
        evidence = self._evidence(image_id, self._snapshot.corrections_version)
        likely = [] if offered else likely_words(evidence)
        likely = [word for word in likely if word not in (*present, *absent)][:SLOTS]
        ticked = {*present, *likely}
        decided = {*ticked, *absent}
        chances = merits(evidence, ticked, absent).tolist()
        merit = dict(zip(evidence.words, chances, strict=True))
        open_words = sorted(merit.keys() - decided, key=lambda word: (-merit[word], word))
        return [
            Suggestion(
                word, round(merit.get(word, 0), 3), word in ticked, evidence.region_ids.get(word)
            )
            for word in _seated(offered or likely, decided, open_words)
        ]

    def _read_evidence(self, image_id: int, _corrections_version: int) -> Evidence:
        snapshot = self._snapshot
        picture = snapshot.value(f"SELECT picture_id FROM images WHERE image_id = {image_id:d}")
        image_ids, similarities = self._neighbours(image_id, picture)
        given = snapshot.columns(sql("search/neighbour_words").format(image_ids=listed(image_ids)))
        parameters = {"image_id": image_id, "picture_id": picture}
        stored = snapshot.rows(sql("search/stored_words"), parameters)
        likely = {row["word"]: row["probability"] for row in stored}
        words = sorted({*given["word"], *(row["word"] for row in stored)})
        columns = {word: n for n, word in enumerate(words)}
        has = np.zeros((len(image_ids), len(words)), bool)
        rows = np.searchsorted(image_ids, given["image_id"])
        has[rows, [columns[word] for word in given["word"]]] = True
        return Evidence(
            words,
            np.array([likely.get(word, 0.0) for word in words]),
            {row["word"]: row["region_id"] for row in stored},
            similarities,
            has,
        )

    def _neighbours(self, image_id: int, picture: int | None) -> tuple[Array, Array]:
        """Their rising image ids, and how similar each is."""
        if picture is None:
            return np.zeros(0, np.int64), np.zeros(0)
        keyworded, directions = self._keyworded
        # Of a great many done photos, those filed next to this one tell most.
        done = self._snapshot.columns(
            "SELECT image_id, picture_id FROM internal.done JOIN images USING (image_id) "
            "WHERE picture_id NOTNULL ORDER BY abs(image_id - ?) LIMIT ?",
            [image_id, MAX_DONE_EXAMPLES],
        )
        own = self._directions(np.array([picture]))[0]
        similarities = np.r_[directions @ own, self._directions(done["picture_id"]) @ own]
        pictures, first = np.unique(
            np.r_[keyworded["picture_id"], done["picture_id"]], return_index=True
        )
        others = first[pictures != picture]
        nearest = others[np.argsort(-similarities[others], kind="stable")[:NEIGHBOURS]]
        image_ids = np.r_[keyworded["image_id"], done["image_id"]][nearest]
        order = np.argsort(image_ids)
        return image_ids[order], similarities[nearest][order].astype(float)

    @cached_property
    def _keyworded(self) -> tuple[dict[str, Array], Array]:
        """A bounded sample of the photos that the catalogue keyworded, and their directions."""
        found = self._snapshot.columns(sql("search/keyworded_sample"), {"count": MAX_EXAMPLES})
        return found, self._directions(found["picture_id"])

    @cached_property
    def _mean(self) -> Array:
        vectors = self._snapshot.vectors["photo_vectors"]
        return np.asarray(unit(vectors[:: len(vectors) // 1000 + 1]).mean(axis=0))

    def _directions(self, pictures: Array) -> Array:
        return unit(unit(self._snapshot.vectors["photo_vectors"][pictures]) - self._mean)


def likely_words(evidence: Evidence) -> list[str]:
    """Those to tick, likeliest first."""
    weights = np.exp(TICK_SHARPNESS * (evidence.similarities - 1))
    chances = _vote(evidence, weights)
    best = np.argsort(-chances, kind="stable")
    return [evidence.words[n] for n in best[chances[best] >= TICKED_FROM]]


def merits(evidence: Evidence, present: Collection[str], absent: Collection[str]) -> Array:
    """(words,) from 0 to 1: how much each deserves to be offered, given the ticks."""
    has = evidence.neighbour_words
    lacking = (~has[:, [word in present for word in evidence.words]]).sum(axis=1)
    having = has[:, [word in absent for word in evidence.words]].sum(axis=1)
    agreement = LACKING**lacking * HAVING**having
    weights = np.exp(OFFER_SHARPNESS * (evidence.similarities - 1))
    # The ticks shift the weight among the neighbours, and take none from them as a whole.
    weights *= agreement * weights.sum() / max(weights @ agreement, np.finfo(float).tiny)
    return np.asarray((_vote(evidence, weights) + evidence.predicted) / 2)


def _vote(evidence: Evidence, weights: Array) -> Array:
    votes = weights @ evidence.neighbour_words + MODEL_WEIGHT * evidence.predicted
    return np.asarray(votes / (weights.sum() + MODEL_WEIGHT))


def _seated(offered: Sequence[str], decided: set[str], open_words: list[str]) -> list[str]:
    """Newcomers take the keys of the words that they displace, so no other key changes."""
    offered = list(dict.fromkeys(offered))[:SLOTS]
    wanted = open_words[: SLOTS - len(decided.intersection(offered))]
    newcomers = iter([word for word in wanted if word not in offered])
    seats = [word if word in decided or word in wanted else next(newcomers, "") for word in offered]
    return [word for word in (*seats, *newcomers) if word]
