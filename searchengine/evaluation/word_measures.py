"""How well each of the collection's words is given to photos, and how well it ranks them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from searchengine.arrays import Array
from searchengine.evaluation.counts import Counts, share
from searchengine.evaluation.photo_measures import best_words, photo_measures
from searchengine.evaluation.trial import Guess, Trial
from searchengine.lexicon.refinements.vocabulary import DROPPED
from searchengine.lexicon.settings import WORDS_A_PHOTO


def count_words(trial: Trial, given: Array) -> Counts:
    """Counts (photos, columns) predictions. Giving a cluster gives each of its words."""
    photos, words = trial.keywords
    columns = trial.vocabulary.columns[words]
    right = given[photos, columns] & (columns != DROPPED)
    return Counts(
        predicted=trial.vocabulary.by_word(given.sum(axis=0)),
        support=trial.support,
        true_positives=np.bincount(words[right], minlength=len(trial.support)),
    )


def count_at_five(trial: Trial, guess: Guess) -> Counts:
    return count_words(trial, best_words(guess.priorities, WORDS_A_PHOTO))


def keyword_ranks(trial: Trial, scores: Array) -> Iterator[tuple[int, Array, Array, Array]]:
    """For each word that can be ranked: the word and its keyworded photos, best first.

    With them come the number of those photos, and of all photos, that score at least as well as
    each. Counting ties against a photo keeps the figures from depending on the order of photos.
    """
    photos, _ = trial.keywords
    by_column = np.ascontiguousarray(scores.T)
    for word, having in enumerate(np.split(photos, trial.support.cumsum()[:-1])):
        column = trial.vocabulary.columns[word]
        if len(having) and column != DROPPED:
            costs = -by_column[column]
            ranked = having[np.argsort(costs[having], kind="stable")]
            found = np.searchsorted(costs[ranked], costs[ranked], "right")
            yield word, ranked, found, np.searchsorted(np.sort(costs), costs[ranked], "right")


def average_precisions(trial: Trial, guess: Guess) -> Array:
    """(words,): the mean of the precision at each keyworded photo; 0 for a dropped word."""
    precisions = np.zeros(len(trial.support))
    for word, _, found, seen in keyword_ranks(trial, guess.scores):
        precisions[word] = (found / seen).mean()
    return precisions


def headline(trial: Trial, guess: Guess) -> dict[str, Any]:
    """The figures by which the model and the baselines are compared."""
    at_five = count_at_five(trial, guess).summary()
    mean_precision = share(average_precisions(trial, guess).sum(), (trial.support > 0).sum())
    return {
        **{name: at_five[name] for name in ("f1", "precision", "recall", "words_found")},
        "map": float(mean_precision),
        **photo_measures(guess.densities, trial.column_truth, trial.vocabulary.column_examples),
    }
