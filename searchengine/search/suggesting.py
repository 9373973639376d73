"""Suggests words for the photo that a person is keywording, following what they tick.

The model's probabilities know nothing of the ticks, nor of the photos done since it was trained.
Both come in through *neighbours*: the most similar photos that have keywords, each of which votes
for its own words, and counts for less the more it disagrees with the ticks.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array, unit
from searchengine.lexicon.predict import STORED_FROM
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

SLOTS = 10
"""One for each number key."""
TICKED_FROM = 0.5
"""A wrong tick and a missing one each cost one action."""

MAX_EXAMPLES = 10_000
MAX_DONE_EXAMPLES = 2000
NEIGHBOURS = 300
_PHOTOS_KEPT = 64


class Voting(NamedTuple):
    """How the neighbours vote; benchmarks/cataloguer.py can score others on training photos."""

    sharpness: float = 10.0
    """A neighbour's weight is exp(sharpness * (similarity - 1))."""
    lacking: float = 0.03
    """Multiplies the weight of a neighbour for each ticked word that it lacks."""
    having: float = 0.2
    """And for each unticked word that it has."""
    prior: float = 0.002
    """The weight with which the model's own probabilities join the vote."""
    trust: float = 0.3
    """How far the log odds move from the model's to the vote's, before anything is ticked."""
    following: float = 0.7
    """The share of the vote's answer to the ticks that is passed on."""
    floor: float = 0.02
    """The probability of a word for which the model stored none."""


@dataclass(frozen=True)
class Suggestion:
    word: str
    probability: float
    """It orders the words and decides the tick, but is not calibrated."""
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

    def __init__(self, snapshot: Snapshot, voting: Voting | None = None) -> None:
        self._snapshot = snapshot
        self._voting = voting or Voting()
        self._evidence = lru_cache(_PHOTOS_KEPT)(self._read_evidence)

    def evidence(self, image_id: int) -> Evidence:
        return self._evidence(image_id, self._snapshot.corrections_version)

    def suggest(
        self,
        image_id: int,
        present: Collection[str] = (),
        absent: Collection[str] = (),
        offered: Sequence[str] = (),
    ) -> list[Suggestion]:
        """The words for the number keys, given those that a person has ticked and unticked.

        A word that is `offered` already keeps its key for as long as it deserves one.
        """
        evidence = self.evidence(image_id)
        chances = probabilities(evidence, present, absent, self._voting)
        likely = dict(zip(evidence.words, chances.tolist(), strict=True))
        decided = {*present, *absent}
        open_words = sorted(likely.keys() - decided, key=lambda word: (-likely[word], word))
        return [
            Suggestion(
                word,
                round(likely.get(word, 0), 3),
                word in present if word in decided else likely[word] >= TICKED_FROM,
                evidence.region_ids.get(word),
            )
            for word in _seated(offered, decided, open_words)
        ]

    def _read_evidence(self, image_id: int, _corrections_version: int) -> Evidence:
        snapshot = self._snapshot
        picture = snapshot.value(f"SELECT picture_id FROM images WHERE image_id = {image_id:d}")
        image_ids, similarities = self._neighbours(image_id, picture)
        listed = ", ".join(map(str, image_ids.tolist())) or "NULL"
        given = snapshot.columns(sql("search/neighbour_words").format(image_ids=listed))
        parameters = {"image_id": image_id, "picture_id": picture}
        stored = snapshot.rows(sql("search/stored_words"), parameters)
        likely = {r["word"]: r["probability"] for r in stored if r["probability"] >= STORED_FROM}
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
        return image_ids[order], similarities[nearest][order]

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


def probabilities(
    evidence: Evidence, present: Collection[str], absent: Collection[str], voting: Voting
) -> Array:
    """(words,): how likely each of the evidence's words is, given the ticks."""
    has, prior = evidence.neighbour_words, evidence.predicted.clip(voting.floor, 0.99)
    is_present = np.array([word in present for word in evidence.words], bool)
    is_absent = np.array([word in absent for word in evidence.words], bool)

    def agreement(chances: Array) -> Array:
        """How well photos with these chances of each word fit the ticks."""
        ticked, unticked = chances[..., is_present], chances[..., is_absent]
        fits: Array = (ticked + (1 - ticked) * voting.lacking).prod(axis=-1)
        return fits * (1 - unticked + unticked * voting.having).prod(axis=-1)

    def vote(weights: Array, prior_weight: Array | float) -> Array:
        shares = (weights @ has + prior_weight * prior) / (weights.sum() + prior_weight + 1e-300)
        return _log_odds(shares)

    weights = np.exp(voting.sharpness * (evidence.similarities.astype(float) - 1))
    before = vote(weights, voting.prior)
    after = vote(weights * agreement(has.astype(float)), voting.prior * agreement(prior))
    odds = _log_odds(prior)
    odds += voting.trust * (before - odds) + voting.following * (after - before)
    return np.asarray(1 / (1 + np.exp(-odds)))


def _log_odds(chances: Array) -> Array:
    bounded = chances.clip(0.005, 0.995)
    return np.asarray(np.log(bounded / (1 - bounded)))


def _seated(offered: Sequence[str], decided: set[str], open_words: list[str]) -> list[str]:
    """Newcomers take the keys of the words that they displace, so no other key changes."""
    offered = list(dict.fromkeys(offered))[:SLOTS]
    wanted = open_words[: SLOTS - len(decided.intersection(offered))]
    newcomers = iter([word for word in wanted if word not in offered])
    seats = [word if word in decided or word in wanted else next(newcomers, "") for word in offered]
    return [word for word in (*seats, *newcomers) if word]
