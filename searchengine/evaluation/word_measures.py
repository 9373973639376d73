"""How well each of the collection's words is given to photos, and how well it ranks them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from searchengine.arrays import Array
from searchengine.evaluation.counts import Counts
from searchengine.evaluation.photo_measures import photo_measures
from searchengine.evaluation.trial import Guess, Trial
from searchengine.lexicon.refinements.vocabulary import DROPPED
from searchengine.lexicon.settings import WORDS_A_PHOTO
from searchengine.metrics import average_precision, best_words, share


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


def rankable_words(trial: Trial, scores: Array) -> Iterator[tuple[int, Array, Array]]:
    """For each word that can be ranked: the word, every photo's score and its keyworded photos."""
    photos, _ = trial.keywords
    by_column = np.ascontiguousarray(scores.T)
    for word, having in enumerate(np.split(photos, trial.support.cumsum()[:-1])):
        column = trial.vocabulary.columns[word]
        if len(having) and column != DROPPED:
            yield word, by_column[column], having


def average_precisions(trial: Trial, guess: Guess) -> Array:
    """(words,), with 0 for a dropped word."""
    precisions = np.zeros(len(trial.support))
    for word, scores, having in rankable_words(trial, guess.scores):
        precisions[word] = average_precision(scores, having)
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
