"""Chooses the photos to ask a person about, for one word."""

import numpy as np

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.search.results import Match, Result
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word


def review_queue(searcher: Searcher, text: str, count: int) -> list[Result]:
    """The photos whose answer would teach the model most, of those that nobody has answered."""
    from searchengine.lexicon.review import question_values

    word, rows, probabilities, regions = _unanswered(searcher, text)
    chosen = np.argsort(-question_values(probabilities), kind="stable")[:count]
    return _results(searcher, word, rows[chosen], probabilities[chosen], regions[chosen])


def spot_check(searcher: Searcher, text: str, count: int, seed: int) -> list[Result]:
    """A fair sample of the photos that a search finds only on the model's word."""
    word, rows, probabilities, regions = _unanswered(searcher, text)
    found = np.flatnonzero(probabilities >= (word.cutoff or 0))
    chosen = np.random.default_rng(seed).permutation(found)[:count]
    return _results(searcher, word, rows[chosen], probabilities[chosen], regions[chosen])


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
    region_ids = searcher.postings.image_ids[rows] * 1000 + regions
    matches = [
        [Match(word.word, probability, "model", region_id)]
        for probability, region_id in zip(probabilities.tolist(), region_ids.tolist(), strict=True)
    ]
    return searcher.describe(rows, probabilities, matches)
