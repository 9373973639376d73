"""Trains a model, and tries it on photos that it has not seen."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from searchengine import threads
from searchengine.arrays import Array, Columns
from searchengine.lexicon.alignment import Aligner, rows_to_one
from searchengine.lexicon.annotations import HeldOut
from searchengine.lexicon.blobs import Codebook, fit_codebook
from searchengine.lexicon.em import Table, fit_table
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.fusion import Fusion
from searchengine.lexicon.global_model import fit_global_model
from searchengine.lexicon.labels import Labels
from searchengine.lexicon.model import Model, WordStatistics
from searchengine.lexicon.settings import CUTOFF, PAPERS_CUTOFF, LexiconSettings
from searchengine.lexicon.splits import split_photos
from searchengine.lexicon.text_model import TextModel
from searchengine.lexicon.validation import FoldFit, calibrate, choose_margin, predict_held_out
from searchengine.progress import Progress

ITERATIONS = 4
"""Unless the settings say otherwise. More overfit."""
_FITS_AT_ONCE = 2
"""EM uses one core. More would cost memory."""


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: HeldOut | None
    tables: dict[str, Columns]
    """What was learned and found, for the index."""
    clusters: dict[int, int] = field(default_factory=dict)
    """For each member of a cluster of words, the word whose column of the model stands for it."""

    @property
    def chosen(self) -> dict[str, Any]:
        """What training chose by itself, ready for JSON."""
        model, steps = self.model, self.tables["iterations"]["iteration"]
        chosen = {"blobs": model.codebook.size, "iterations": int(steps[-1])}
        chosen_too = {
            "null_threshold": model.null_threshold,
            "rare_word_margin": model.rare_word_margin,
        }
        return chosen | chosen_too | (model.fusion.summary() if model.fusion else {})


def train(
    data: TrainingSet,
    settings: LexiconSettings,
    progress: Progress,
    codebook: Codebook | None = None,
) -> Trained:
    text = text_model_of(data) if settings.fused else None
    labels = Labels.of(data, text, settings.seed) if settings.fused else None
    labelled = np.intersect1d(data.labelled, labels.rows) if labels else data.labelled
    split = split_photos(data, labelled, settings)
    folds = split.folds if split else []
    progress.start("Learning", 2 + len(folds))
    book = codebook or fit_codebook(data, settings)
    aligner = Aligner(data, settings, book, labels, text)
    iterations = ITERATIONS if settings.iterations is None else settings.iterations
    progress.advance()

    def fit(withheld: Array) -> tuple[Model, Table]:
        rows = np.setdiff1d(aligner.rows, withheld)
        bitext = aligner.bitext(rows)
        table = fit_table(bitext, iterations, settings.model, settings.start, settings.seed)
        model = Model(
            word_ids=data.word_ids,
            codebook=book,
            translation=aligner.translation(table, bitext),
            examples=data.keywords[rows].sum(axis=0),
            cutoffs=np.full(len(data.word_ids), CUTOFF if labels else PAPERS_CUTOFF, np.float32),
            null_threshold=settings.null_threshold,
            annotation=settings.annotation,
            text_model=text,
        )
        if labels and len(data.word_ids):
            rows = np.intersect1d(rows, labelled)
            model = _with_fusion(model, data, labels, rows, settings, final=not len(withheld))
        progress.advance()
        return model, table

    withheld = [aligner.rows[:0], *(fold.withheld for fold in folds)]
    (model, table), *fits = threads.side_by_side(fit, withheld, _FITS_AT_ONCE)
    tables = aligner.tables(table, model.translation)
    if split is None:
        return Trained(model, None, tables)
    tried = [
        FoldFit(fitted, rows_to_one(learned.cooccurrence)[:, : len(data.word_ids)], fold.tested)
        for (fitted, learned), fold in zip(fits, folds, strict=True)
    ]
    if labels is None:
        return Trained(model, predict_held_out(tried, data, split.method), tables)
    model, tried = calibrate(model, tried, data, labels)
    return Trained(*choose_margin(model, predict_held_out(tried, data, split.method), data), tables)


def text_model_of(data: TrainingSet) -> TextModel | None:
    if data.word_vectors is None or data.background_vectors is None:
        return None
    counts = data.keywords[data.with_words].sum(axis=0)
    return TextModel.of(data.word_vectors, data.background_vectors, counts)


def _with_fusion(
    model: Model,
    data: TrainingSet,
    labels: Labels,
    rows: Array,
    settings: LexiconSettings,
    *,
    final: bool,
) -> Model:
    """Adds what is learned from these labelled rows besides the table, with the prior's weights."""
    evidence, expected = np.zeros((2, len(data.word_ids)), np.float32)
    for block in np.array_split(rows, len(rows) // 1000 + 1):
        targets, probabilities, certainty = labels.observed(data, block)
        evidence += targets.sum(axis=0)
        expected += (certainty * probabilities).sum(axis=0)
    statistics = WordStatistics(
        evidence=evidence,
        trust=labels.trust,
        log_usage=np.log((evidence + 1) / (expected + 1)),
        presence=labels.presence,
    )
    model = replace(model, fusion=Fusion.prior(text=bool(model.text_model)), statistics=statistics)
    if settings.given_blobs or not len(rows):
        return model
    global_model = fit_global_model(data, labels, rows, settings.seed, final=final)
    return replace(model, global_model=global_model)
