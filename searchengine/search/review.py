"""Chooses the photos to ask a person about, for one word."""

import math

import numpy as np

from searchengine import ids
from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.search.results import Match, Result
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word

_EXAMPLES_COMPARED = 3
_Z = 1.96


def review_queue(searcher: Searcher, text: str, count: int) -> list[Result]:
    """The photos whose answer would teach the model most, of those that nobody has answered."""
    from searchengine.lexicon.review import question_values

    word, rows, probabilities, regions = _unanswered(searcher, text)
    if not len(rows):
        return _like_its_examples(searcher, word, count)
    chosen = np.argsort(-question_values(probabilities), kind="stable")[:count]
    return _results(searcher, word, rows[chosen], probabilities[chosen], regions[chosen])


def spot_check(searcher: Searcher, text: str, count: int, seed: int) -> list[Result]:
    """A fair sample of the photos that a search finds only on the model's word."""
    word, rows, probabilities, regions = _unanswered(searcher, text)
    found = np.flatnonzero(probabilities >= (word.cutoff or 0))
    chosen = np.random.default_rng(seed).permutation(found)[:count]
    return _results(searcher, word, rows[chosen], probabilities[chosen], regions[chosen])


def share_interval(right: int, asked: int) -> tuple[float, float]:
    """Where the true share lies, 95 times in 100, by Wilson's formula."""
    middle, whole = right + _Z**2 / 2, asked + _Z**2
    spread = _Z * math.sqrt(right * (asked - right) / max(asked, 1) + _Z**2 / 4)
    return round((middle - spread) / whole, 6), round((middle + spread) / whole, 6)


def _like_its_examples(searcher: Searcher, word: Word, count: int) -> list[Result]:
    """For a word that the model has no guesses of: a `probability` is then a similarity."""
    from searchengine.search.similar import MAX_SIMILAR, like_image

    postings, said = searcher.postings, searcher.postings.said(word.word_id)
    if not word.wanted or searcher.snapshot.model is None:
        return []
    examples = postings.image_ids[said.given[postings.pictures[said.given] >= 0]]
    answered = set(postings.image_ids[np.r_[said.given, said.rejected]].tolist())
    found = [
        result
        for image_id in examples[-_EXAMPLES_COMPARED:].tolist()
        for result in like_image(searcher, image_id, MAX_SIMILAR).results
        if result.image_id not in answered
    ]
    closest: dict[int, Result] = {}
    for result in sorted(found, key=lambda each: -each.probability):
        closest.setdefault(result.image_id, result)
    return list(closest.values())[:count]


def _unanswered(searcher: Searcher, text: str) -> tuple[Word, Array, Array, Array]:
    """The word, and the row, probability and region of each picture that may have it."""
    words = searcher.vocabulary.exactly(text)
    if not words:
        raise SearchEngineError(f"“{text}” is not a word of this collection.")
    word = next((each for each in words if each.word == text), words[0])
    postings = searcher.postings
    predicted = postings.stored(word.model_word_id if word.predicted else 0)
    said = postings.said(word.word_id)
    row_of = np.full(postings.picture_count + 1, -1)
    row_of[postings.pictures] = np.arange(len(postings.pictures))
    row_of[postings.pictures[np.r_[said.given, said.rejected]]] = -1
    rows = row_of[predicted.picture_id]
    kept = rows >= 0
    return word, rows[kept], predicted.probability[kept], predicted.region[kept]


def _results(
    searcher: Searcher, word: Word, rows: Array, probabilities: Array, regions: Array
) -> list[Result]:
    region_ids = ids.region_id(searcher.postings.image_ids[rows], regions)
    matches = [
        [Match(word.word, probability, "model", region_id, word.calibrated)]
        for probability, region_id in zip(probabilities.tolist(), region_ids.tolist(), strict=True)
    ]
    return searcher.describe(rows, probabilities, matches)
