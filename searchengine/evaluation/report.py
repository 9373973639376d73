"""The figures and tables behind the dashboard and the word pages.

`sql/evaluation/comments.sql` says what each column holds.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns, places_in_groups
from searchengine.evaluation.tables import rows_where, stacked
from searchengine.evaluation.trial import Trial, Vocabulary
from searchengine.evaluation.word_measures import (
    average_precisions,
    count_at_five,
    count_words,
    headline,
    rankable_words,
)
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.refinements.vocabulary import DROPPED
from searchengine.lexicon.training import Trained
from searchengine.metrics import best_words, relevant_ranks, share

WORD_TABLES = ("word_scores", "word_curves", "confusions", "threshold_sweep", "calibration")
THRESHOLDS = np.arange(1, 20) / 20
CURVE_POINTS = 25
MISTAKES_A_WORD = 24
CONFUSIONS_A_WORD = 8

TOO_LITTLE_DATA = (
    "There are too few keyworded photos, or too few that differ, to hold some out and measure "
    "how well the words are known; keyword more photos."
)


@dataclass(frozen=True)
class Report:
    summary: dict[str, Any]
    """Ready for JSON. Where nothing could be measured it has only a `statement` of why."""
    tables: dict[str, Columns] = field(default_factory=dict)


def held_out_report(data: TrainingSet, trained: Trained) -> Report:
    """Measures a training on the keyworded photos that it held out."""
    held_out = trained.held_out
    if held_out is None or not data.keywords[held_out.rows].count_nonzero():
        return Report({"statement": TOO_LITTLE_DATA})
    photos, trained_on = data.pictures, data.keywords[np.flatnonzero(data.present)]
    trial = Trial(
        vocabulary=Vocabulary.of(data.word_ids, trained_on, trained.model, trained.clusters),
        truth=data.keywords[held_out.rows],
        annotations=held_out.annotations,
        region_photos=np.repeat(
            np.arange(len(held_out.rows)), np.diff(photos.region_starts)[held_out.rows]
        ),
        cooccurrence_scores=held_out.cooccurrence_scores,
    )
    predictions = _telling_predictions(trial, photos.picture_ids[held_out.rows])
    return Report(
        summarize(trial) | {"method": held_out.method},
        word_tables(trial) | {"held_out_predictions": predictions},
    )


def summarize(trial: Trial) -> dict[str, Any]:
    return {
        "photos": len(trial),
        "words": int(np.count_nonzero(trial.support)),
        "keywords": int(trial.support.sum()),
        **headline(trial, trial.model_guess),
        "at_cutoffs": count_words(trial, trial.matches).summary(),
        "baselines": {name: headline(trial, guess) for name, guess in trial.baselines.items()},
        "calibrated": trial.vocabulary.calibrated,
    }


def word_tables(trial: Trial) -> dict[str, Columns]:
    measures = (_word_scores, _word_curves, _confusions, _threshold_sweep, _calibration)
    return {name: measure(trial) for name, measure in zip(WORD_TABLES, measures, strict=True)}


def _word_scores(trial: Trial) -> Columns:
    """A word that none of the photos has cannot be scored, and has no row."""
    at_five = count_at_five(trial, trial.model_guess)
    table = {
        "word_id": trial.vocabulary.word_ids,
        "examples": trial.vocabulary.examples,
        **count_words(trial, trial.matches).columns(),
        "precision_at_five": at_five.precision,
        "recall_at_five": at_five.recall,
        "average_precision": average_precisions(trial, trial.model_guess),
    }
    return rows_where(table, trial.support > 0)


def _word_curves(trial: Trial) -> Columns:
    def points(word: int, photos: Array, found: Array, seen: Array) -> dict[str, Any]:
        # Tied photos are one point, and a long curve keeps evenly spaced ones.
        distinct = np.unique(found, return_index=True)[1]
        spaced = np.linspace(0, len(distinct) - 1, min(len(distinct), CURVE_POINTS))
        kept = distinct[spaced.round().astype(int)]
        column = trial.vocabulary.columns[word]
        return {
            "word_id": trial.vocabulary.word_ids[word],
            "probability": trial.annotations.probabilities[photos[kept], column],
            "recall": found[kept] / len(photos),
            "precision": found[kept] / seen[kept],
        }

    nothing = np.empty(0, int)
    words = rankable_words(trial, trial.annotations.scores)
    curves = [points(word, *relevant_ranks(scores, having)) for word, scores, having in words]
    return stacked(curves or [points(0, nothing, nothing, nothing)])


def _confusions(trial: Trial) -> Columns:
    """How often a word is wrongly given to a photo on which another keyword is missed."""
    wrong = csr_array(trial.matches & ~trial.column_truth, dtype=np.int32)
    missed = csr_array(trial.column_truth & ~trial.matches, dtype=np.int32)
    pairs = (wrong.T @ missed).tocoo()
    order = np.lexsort((pairs.col, -pairs.data, pairs.row))
    kept = order[places_in_groups(pairs.row[order]) < CONFUSIONS_A_WORD]
    word_ids = trial.vocabulary.column_word_ids
    return {
        "word_id": word_ids[pairs.row[kept]],
        "keyword_id": word_ids[pairs.col[kept]],
        "photos": pairs.data[kept],
    }


def _threshold_sweep(trial: Trial) -> Columns:
    probabilities = trial.annotations.probabilities
    return stacked(
        [
            {"threshold": threshold, **count_words(trial, probabilities >= threshold).summary()}
            for threshold in THRESHOLDS.tolist()
        ]
    )


def _calibration(trial: Trial) -> Columns:
    probabilities = trial.annotations.probabilities.ravel()
    tenths = np.minimum((probabilities * 10).astype(np.int8), 9)
    counts = np.bincount(tenths, minlength=10)
    right = share(np.bincount(tenths[trial.column_truth.ravel()], minlength=10), counts)
    table = {
        "low": np.arange(10) / 10,
        "high": np.arange(1, 11) / 10,
        "predictions": counts,
        "probability": share(np.bincount(tenths, probabilities, minlength=10), counts),
        "share_right": right,
        "standard_error": np.sqrt(share(right * (1 - right), counts)),
    }
    return rows_where(table, counts > 0)


def _telling_predictions(trial: Trial, picture_ids: Array) -> Columns:
    """For each word, every photo that has it or matches it, and the best-scoring of the others."""
    vocabulary, annotations = trial.vocabulary, trial.annotations
    words = np.flatnonzero(vocabulary.columns != DROPPED)
    columns = vocabulary.columns[words]
    truth = trial.truth[:, words].T.toarray()
    others = np.where(truth, -np.inf, annotations.scores.T[columns])
    rows, photos = (
        truth | trial.matches.T[columns] | best_words(others, MISTAKES_A_WORD)
    ).nonzero()
    return {
        "word_id": vocabulary.word_ids[words[rows]],
        "picture_id": picture_ids[photos],
        "probability": annotations.probabilities[photos, columns[rows]],
        "score": annotations.scores[photos, columns[rows]],
        "is_keyword": truth[rows, photos],
    }
