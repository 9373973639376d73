"""Tells how likely two words are to mean the same, from the text model and from their photos.

Closeness in the text model's space is not enough: truck is no closer to lorry than bicycle is to
motorcycle. But two names for one thing are each other's nearest, are seldom given to the same
photo, and fit each other's photos as well as their own.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit

from searchengine.arrays import Array, unit
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

MIN_COSINE = 0.45

# A logistic regression, fitted on 410 of Corel-5k's training photos with model-written synonyms.
_BIAS, _COSINE, _BEHIND_NEAREST, _SHARED_PHOTOS, _FIT_GAP = -0.7, 2.9, -14.4, -11.5, -3.3
_MAX_EXAMPLES = 50
"""Photos of each word."""
_MAX_BACKGROUND = 2000
"""Photos that show how well a word fits any photo."""
_MAX_BEHIND = 0.3
"""A pair that is this far behind its words' nearest has no chance."""


def similar_words(
    snapshot: Snapshot, word_ids: Sequence[int], texts: list[str], directions: Array
) -> Iterator[tuple[int, int, float]]:
    """The places of two words, and the probability. `directions` are the words' unit vectors."""
    vectors = snapshot.pictures.text_vectors
    assert vectors is not None
    cosines = directions @ directions.T
    np.fill_diagonal(cosines, 0)
    nearest = cosines.max(axis=1)
    behind = (nearest[:, None] + nearest) / 2 - cosines
    pairs = np.argwhere(np.tril((cosines >= MIN_COSINE) & (behind < _MAX_BEHIND))).tolist()
    rows = snapshot.rows(
        sql("words/examples"),
        {"word_ids": list({word_ids[n] for pair in pairs for n in pair}), "count": _MAX_EXAMPLES},
    )
    examples = {row["word_id"]: np.array(row["picture_ids"]) for row in rows}
    background = _fits(vectors[:: len(vectors) // _MAX_BACKGROUND + 1], directions)
    usual, spread = background.mean(axis=0), background.std(axis=0).clip(1e-6)

    def lead(own: int, rival: int) -> float:
        """By how many standard deviations a word fits its photos better than the other does."""
        both = [own, rival]
        fits = _fits(vectors[examples[word_ids[own]]], directions[both]).mean(axis=0)
        return float(np.subtract(*(fits - usual[both]) / spread[both]))

    for one, other in pairs:
        first, second = examples.get(word_ids[one]), examples.get(word_ids[other])
        if first is None or second is None or _codes(texts[one]) != _codes(texts[other]):
            continue
        shared = len(np.intersect1d(first, second)) / min(len(first), len(second))
        log_odds = (
            _BIAS
            + _COSINE * cosines[one, other]
            + _BEHIND_NEAREST * behind[one, other]
            + _SHARED_PHOTOS * shared
            + _FIT_GAP * (lead(one, other) + lead(other, one)) / 2
        )
        yield one, other, float(expit(log_odds))


def _fits(photos: Array, directions: Array) -> Array:
    return np.asarray(unit(photos.astype(np.float32)) @ directions.T)


def _codes(text: str) -> list[str]:
    """The text model cannot tell "Plot 7" from "Plot 8", nor "Type A" from "Type B"."""
    return re.findall(r"\d+|(?<= )\w$", text.lower())
