"""Trains a model, records the run, and writes the lexicon part of a snapshot."""

import json
import time
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.evaluation.report import held_out_report
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.refinements.refining import train_refined
from searchengine.lexicon.training import Trained
from searchengine.pipeline.stages.training_set import StatedLabels
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.parts import write_lexicon
from searchengine.store.snapshot import Snapshot
from searchengine.store.work import Work
from searchengine.text.traits import is_personal_trait

MIN_SKILL = 0.15
"""A word from captions can be seen if held-out photos rank this far from chance towards perfect."""
_ERRORS_ABOVE_CHANCE = 2.5
"""Among few photos, any word may rank that well by luck."""


def train_model(
    work: Work, draft: Snapshot, labels: StatedLabels, settings: Settings, progress: Progress
) -> tuple[str, int]:
    """Returns the name of the new lexicon part and the id of its run."""
    started = time.perf_counter()
    data, refinements, tables = labels.training_set(), settings.refinements, {}
    if refinements.masks:
        from searchengine.pipeline.stages.mask_labels import with_mask_labels

        data, tables["mask_labels"] = with_mask_labels(
            work, draft, data, Path(refinements.masks), refinements.labelled_photos
        )
    if draft.manifest.text_model:
        from searchengine.pipeline.stages.train_words import with_text_model

        data, tables["proposed_words"] = with_text_model(data, work, draft, settings, progress)
    trained = train_refined(data, settings.lexicon, refinements, progress)
    report = held_out_report(data, trained)
    chosen = {
        "lexicon": asdict(settings.lexicon),
        "refinements": asdict(settings.refinements),
        "chosen": trained.chosen,
    }
    seconds = time.perf_counter() - started
    run_id = _record_run(work, settings.recipe, data, chosen, report.summary, seconds)

    words = _model_words(trained)
    unfit = _unfit_caption_words(draft, data, report.tables.get("word_scores"))
    words["visible"] = ~np.isin(words["word_id"], unfit)
    tables |= trained.tables | report.tables
    part = write_lexicon(work, tables | {"model_words": words, "lessons": labels.columns()})
    trained.model.save(part)
    return part.name, run_id


def _model_words(trained: Trained) -> Columns:
    cutoffs = dict(zip(trained.model.word_ids.tolist(), trained.model.cutoffs, strict=True))
    stands_for = {word_id: word_id for word_id in cutoffs} | trained.clusters
    kept = {word_id: column for word_id, column in stands_for.items() if column in cutoffs}
    return {
        "word_id": np.array(list(kept), np.int32),
        "model_word_id": np.array(list(kept.values()), np.int32),
        "cutoff": np.array([cutoffs[column] for column in kept.values()], np.float32),
    }


def _unfit_caption_words(draft: Snapshot, data: TrainingSet, scores: Columns | None) -> list[int]:
    """Those that cannot be seen, and those that are no fit guess at a stranger."""
    # With no held-out photos to judge by, every word has the benefit of the doubt.
    visible = set(_visible_words(data, scores)) if scores and len(scores["word_id"]) else None
    return [
        row["word_id"]
        for row in draft.rows("SELECT word_id, word FROM internal.words WHERE from_captions")
        if (visible is not None and row["word_id"] not in visible) or is_personal_trait(row["word"])
    ]


def _visible_words(data: TrainingSet, scores: Columns) -> Array:
    shares = data.keywords.sum(axis=0) / max(data.keyworded.sum(), 1)
    chance = shares[np.searchsorted(data.word_ids, scores["word_id"])]
    luck = _ERRORS_ABOVE_CHANCE * np.sqrt(chance * (1 - chance) / scores["support"])
    skilled = scores["average_precision"] >= chance + np.maximum(MIN_SKILL * (1 - chance), luck)
    return np.asarray(scores["word_id"][skilled])


def _record_run(
    work: Work,
    recipe: str,
    data: TrainingSet,
    settings: dict[str, Any],
    scores: dict[str, Any],
    seconds: float,
) -> int:
    run_id = int(work.value("SELECT coalesce(max(run_id), 0) + 1 FROM runs"))
    counts = (int(data.present.sum()), int(data.keyworded.sum()), len(data.word_ids))
    headline = (scores.get("f1"), scores.get("map"))
    details = (json.dumps(settings), json.dumps(scores))
    work.append("runs", [(run_id, datetime.now(), seconds, recipe, *counts, *headline, *details)])
    return run_id
