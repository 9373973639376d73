"""Chooses a model's few free settings on photos that were held out."""

from dataclasses import replace

import numpy as np

from searchengine.arrays import Array
from searchengine.lexicon.calibration import choose_cutoff, fit_calibration, word_f1
from searchengine.lexicon.model import Evidence, Model, priorities
from searchengine.lexicon.settings import WORDS_A_PHOTO

WEIGHTS = [
    np.array([table, 1 - table - neighbours, neighbours])
    for table in (0.3, 0.15, 0.45)
    for neighbours in (0.2, 0.1, 0.35)
]
"""The first is used where nothing can be held out. The table always takes part."""
TIE = 0.001
"""Mixtures about this close in mAP are averaged, so that one example cannot swing a model."""
HURDLES = (None, 0.1, 0.15, 0.2)


def tune(model: Model, seen: Evidence, truth: Array, examples: Array) -> Model:
    """`examples` is (photos, words): how many of each word the photo's own model was taught."""
    weights = model.weights
    if model.wholes:
        merits = np.array([_mean_average_precision(seen.scores(each), truth) for each in WEIGHTS])
        weights = np.average(WEIGHTS, axis=0, weights=np.exp((merits - merits.max()) / TIE))
    scores = seen.scores(weights)
    calibration = fit_calibration(scores, truth, examples)
    probabilities = calibration.probabilities(scores, examples)
    cutoff = choose_cutoff(probabilities, truth)

    def f1_at_five(hurdle: float | None) -> float:
        ranking = priorities(probabilities, examples, hurdle)
        least = np.sort(ranking)[:, -min(WORDS_A_PHOTO, ranking.shape[1]), None]
        return word_f1(ranking >= least, truth)

    return replace(
        model,
        weights=weights,
        calibration=calibration,
        cutoffs=np.full(len(model.word_ids), cutoff, np.float32),
        hurdle=max(HURDLES, key=f1_at_five),
    )


def naming_merit(model: Model, seen: Evidence, truth: Array) -> float:
    """How well regions' names match their photos' keywords, which needs no outlines by people."""
    names, _ = model.name_regions(seen, seen.scores(model.weights))
    given = np.zeros_like(truth)
    given[seen.region_photos[names >= 0], names[names >= 0]] = True
    return word_f1(given, truth)


def _mean_average_precision(scores: Array, truth: Array) -> float:
    ranked = np.take_along_axis(truth.T, np.argsort(-scores.T), axis=1)
    words, ranks = ranked.nonzero()
    counts = np.bincount(words)
    found = np.arange(len(words)) - (counts.cumsum() - counts)[words] + 1
    return float((found / (ranks + 1) / counts[words]).sum() / np.count_nonzero(counts))
