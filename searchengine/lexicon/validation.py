"""Uses the photos that a training held out: to fit the fusion, and to measure the model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from searchengine import threads
from searchengine.arrays import Array
from searchengine.lexicon.annotations import Annotations, HeldOut
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.fusion import Cells, Fusion
from searchengine.lexicon.labels import Labels
from searchengine.lexicon.model import Model, photo_means, priorities
from searchengine.lexicon.settings import WORDS_A_PHOTO
from searchengine.metrics import best_words, word_f1

RARE_WORD_MARGINS = (None, 0.15, 0.2, 0.25, 0.3)


class FoldFit(NamedTuple):
    model: Model
    start: csr_array
    """(blobs, words): the table that its EM started from."""
    tested: Array
    """Rows of keyworded photos that it has not seen."""


def calibrate(
    model: Model, fits: list[FoldFit], data: TrainingSet, labels: Labels
) -> tuple[Model, list[FoldFit]]:
    """The model's fusion is fitted on all the held-out photos, and each fold's on the others',
    so that no photo is measured by weights that it helped to fit."""
    prior = model.fusion
    assert prior is not None
    if len(fits) == 1:
        fits = [fits[0]._replace(tested=half) for half in np.array_split(fits[0].tested, 2)]
    total = sum(len(fit.tested) for fit in fits) * len(data.word_ids)
    cells = [list(held_out_cells(fit, data, labels, total)) for fit in fits]

    def fitted(without: int | None) -> Fusion:
        parts = [part for n, fold in enumerate(cells) if n != without for part in fold]
        return prior.fitted(parts) if parts else prior

    whole, *fusions = threads.side_by_side(fitted, [None, *range(len(fits))], len(fits) + 1)
    refitted = [
        fit._replace(model=replace(fit.model, fusion=fusion, calibrated=True))
        for fit, fusion in zip(fits, fusions, strict=True)
    ]
    return replace(model, fusion=whole, calibrated=True), refitted


def held_out_cells(fit: FoldFit, data: TrainingSet, labels: Labels, total: int) -> Iterator[Cells]:
    model, done = fit.model, 0
    assert model.fusion is not None and model.statistics is not None
    for batch in data.pictures.batches(fit.tested, len(data.word_ids)):
        features, _ = model.features(batch, model.translate(batch)[2])
        targets, _, certainty = labels.observed(
            data, fit.tested[done : (done := done + len(batch))]
        )
        yield model.fusion.sample_cells(features, model.statistics.kinds, targets, certainty, total)


def predict_held_out(fits: list[FoldFit], data: TrainingSet, method: str) -> HeldOut:
    batches, baselines = [], []
    for model, start, tested in fits:
        for batch in data.pictures.batches(tested, len(data.word_ids)):
            batches.append(found := model.predict(batch))
            blobs = model.codebook.matrix(found.blobs, found.blob_weights)
            baselines.append(photo_means(batch.region_starts, blobs @ start))
    rows = np.concatenate([fit.tested for fit in fits])
    return HeldOut(rows, Annotations.joined(batches), np.vstack(baselines), method)


def choose_margin(model: Model, held_out: HeldOut, data: TrainingSet) -> tuple[Model, HeldOut]:
    """The `rare_word_margin` with the best F1 at five words a photo."""
    truth, found = data.keywords[held_out.rows].toarray(), held_out.annotations
    # Without a margin, which is how the folds predicted, priorities are chances of keywords.
    orders = {m: priorities(found.priorities, model.examples, m) for m in RARE_WORD_MARGINS}
    margin = max(orders, key=lambda m: word_f1(best_words(orders[m], WORDS_A_PHOTO), truth))
    held_out = replace(held_out, annotations=replace(found, priorities=orders[margin]))
    return replace(model, rare_word_margin=margin), held_out
