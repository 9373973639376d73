"""Chooses the photos to ask a person about, for one word."""

import math

import numpy as np

from searchengine import ids
from searchengine.errors import SearchEngineError
from searchengine.search.evidence import stored_guesses
from searchengine.search.postings import Guesses
from searchengine.search.results import Match, Result
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word

_EXAMPLES_COMPARED = 3
_Z = 1.96


def review_queue(searcher: Searcher, text: str, count: int) -> list[Result]:
    """The photos whose answer would teach the model most, of those that nobody has answered."""
    from searchengine.lexicon.review import question_values

    word, guesses = _unanswered(searcher, text)
    if not len(guesses.rows):
        return _like_its_examples(searcher, word, count)
    chosen = np.argsort(-question_values(guesses.probability), kind="stable")[:count]
    return _results(searcher, word, guesses.take(chosen))


def spot_check(searcher: Searcher, text: str, count: int, seed: int) -> list[Result]:
    """A fair sample of the photos that a search finds only on the model's word."""
    word, guesses = _unanswered(searcher, text)
    found = np.flatnonzero(guesses.found)
    chosen = np.random.default_rng(seed).permutation(found)[:count]
    return _results(searcher, word, guesses.take(chosen))


def share_interval(right: int, asked: int) -> tuple[float, float]:
    """Where the true share lies, 95 times in 100, by Wilson's formula."""
    middle, whole = right + _Z**2 / 2, asked + _Z**2
    spread = _Z * math.sqrt(right * (asked - right) / max(asked, 1) + _Z**2 / 4)
    return round((middle - spread) / whole, 6), round((middle + spread) / whole, 6)


def _like_its_examples(searcher: Searcher, word: Word, count: int) -> list[Result]:
    """For a word that the model has no guesses of: a `probability` is then a similarity."""
    from searchengine.search.similar import MAX_SIMILAR, like_image

    postings, labels = searcher.postings, searcher.postings.labels(word.word_id, word.broad)
    if not word.wanted or searcher.snapshot.model is None:
        return []
    examples = postings.image_ids[labels.given[postings.pictures[labels.given] >= 0]]
    answered = set(postings.image_ids[np.r_[labels.given, labels.rejected]].tolist())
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


def _unanswered(searcher: Searcher, text: str) -> tuple[Word, Guesses]:
    """The word, and a guess of it for each picture that may have it."""
    words = searcher.vocabulary.exactly(text)
    if not words:
        raise SearchEngineError(f"“{text}” is not a word of this collection.")
    word = next((each for each in words if each.word == text), words[0])
    postings = searcher.postings
    guesses = stored_guesses(postings, searcher.vocabulary, [word] if word.predicted else [])
    labels = postings.labels(word.word_id, word.broad)
    answered = postings.pictures[np.r_[labels.given, labels.rejected, postings.done()]]
    pictures, first = np.unique(postings.pictures[guesses.rows], return_index=True)
    return word, guesses.take(first[~np.isin(pictures, answered)])


def _results(searcher: Searcher, word: Word, guesses: Guesses) -> list[Result]:
    region_ids = ids.region_id(searcher.postings.image_ids[guesses.rows], guesses.region)
    columns = guesses.probability.tolist(), region_ids.tolist(), guesses.found.tolist()
    matches = [
        [Match(word.word, probability, "model", region_id, word.calibrated, passes)]
        for probability, region_id, passes in zip(*columns, strict=True)
    ]
    return searcher.describe(guesses.rows, guesses.probability, matches)
