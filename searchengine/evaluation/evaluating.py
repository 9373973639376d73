"""`evaluate`: every measure of a published model, as scores and as tables."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.errors import SearchEngineError
from searchengine.evaluation import region_measures
from searchengine.evaluation.correspondence import Correspondence
from searchengine.evaluation.evaluator import Evaluator
from searchengine.evaluation.masks import Masks
from searchengine.evaluation.report import WORD_TABLES, summarize, word_tables
from searchengine.evaluation.trial import Trial
from searchengine.evaluation.truth import Truth, read_truth
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

_TRAINING_TABLES = ("iterations", "compounds")
_SPELLED = {
    "word_id": "word",
    "keyword_id": "keyword",
    "modifier_id": "modifier",
    "head_id": "head",
}


@dataclass
class Measured:
    scores: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Columns] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Evaluation:
    """docs/evaluation.md says what each score and table holds."""

    scores: dict[str, Any]
    tables: dict[str, list[dict[str, Any]]]
    notes: list[str]
    """Sentences on what was left out."""


def measure(
    snapshot: Snapshot, truth_file: Path | None, mask_folder: Path | None, progress: Progress
) -> Measured:
    evaluator = Evaluator(snapshot)
    masks = Masks(mask_folder) if mask_folder else None
    word_ids = evaluator.vocabulary.word_ids
    given = read_truth(snapshot, truth_file, word_ids, progress) if truth_file else None
    if given is None and not len(evaluator.trained_on.rows):
        raise SearchEngineError("No photo has keywords to score against; give some with --truth.")
    progress.start("Measuring")
    truth = (given or evaluator.trained_on).at_most(evaluator.max_photos)
    trial = evaluator.trial(truth)
    if given:
        measured = _against_truth(evaluator, truth, trial)
    else:
        measured = _held_out(snapshot, truth, trial)

    translation = evaluator.model.translation
    measured.tables |= {
        "best_words": region_measures.best_word_scores(trial),
        "region_words": region_measures.region_word_scores(trial),
        "null_sweep": region_measures.null_sweep(trial, translation),
        "blob_scores": region_measures.blob_scores(trial, translation),
    }
    if masks:
        pictures = given.photos.picture_ids[given.rows] if given else None
        _add_correspondence(measured, snapshot, evaluator, masks, pictures)
    run = snapshot.rows("SELECT * FROM runs WHERE run_id = ?", [snapshot.manifest.run_id])[0]
    measured.scores = {"run_id": run["run_id"], "recipe": run["recipe"]} | measured.scores
    return measured


def in_words(snapshot: Snapshot, measured: Measured) -> Evaluation:
    """As plain rows, with each word's spelling beside its id."""
    words = {row["word_id"]: row["word"] for row in snapshot.rows("FROM catalog.vocabulary")}
    clusters = {row["word_id"]: row["words"] for row in snapshot.rows(sql("evaluation/clusters"))}
    tables = measured.tables | _stored(snapshot, _TRAINING_TABLES)

    def rows(name: str, table: Columns) -> list[dict[str, Any]]:
        # These two go by the collection's words; the others by the model's, which may be clusters.
        spelling = words if name in ("word_scores", "word_curves") else words | clusters
        columns = {}
        for heading, values in table.items():
            columns[heading] = values.tolist()
            if heading in _SPELLED:
                columns[_SPELLED[heading]] = [spelling[word_id] for word_id in columns[heading]]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    listed = {name: rows(name, table) for name, table in tables.items()}
    return Evaluation(measured.scores, listed, measured.notes)


def _against_truth(evaluator: Evaluator, truth: Truth, trial: Trial) -> Measured:
    seen = int(np.isin(truth.photos.picture_ids[truth.rows], evaluator.trained_on.rows).sum())
    notes = list(truth.notes)
    if seen:
        notes.append(
            f"The model was trained on {seen:,} of these {len(trial):,} photos, which flatters "
            "its scores."
        )
    scores = {"scored_on": "truth", **summarize(trial), "trained_on": seen}
    return Measured(scores, word_tables(trial), notes)


def _held_out(snapshot: Snapshot, trained_on: Truth, trial: Trial) -> Measured:
    """The published model has seen every keyworded photo, so these are the figures of training."""
    query = "SELECT scores FROM runs WHERE run_id = ?"
    held_out = json.loads(snapshot.value(query, [snapshot.manifest.run_id]))
    scores = {"scored_on": "held-out", **held_out, "training": summarize(trial)}
    return Measured(scores, _stored(snapshot, WORD_TABLES), list(trained_on.notes))


def _stored(snapshot: Snapshot, names: tuple[str, ...]) -> dict[str, Columns]:
    present = [name for name in names if name in snapshot.result_tables]
    return {name: snapshot.columns(f"FROM {name}") for name in present}


def _add_correspondence(
    measured: Measured,
    snapshot: Snapshot,
    evaluator: Evaluator,
    masks: Masks,
    pictures: Array | None,
) -> None:
    """Scores the masks of `pictures`; without those, of photos that the model never saw."""
    class_ids = masks.word_ids(snapshot.rows("SELECT word_id, spelling AS word FROM spellings"))
    masked = masks.find(snapshot.rows(sql("evaluation/images")))
    trained_on = set(evaluator.trained_on.rows.tolist())
    if pictures is not None:
        wanted = set(pictures.tolist())
        masked = [photo for photo in masked if photo.picture_id in wanted]
    elif unseen := [photo for photo in masked if photo.picture_id not in trained_on]:
        masked = unseen
    if not masked:
        raise SearchEngineError(
            f"No mask in {masks.folder} is named after a photo that is scored; the mask of "
            "NAME.jpg is NAME.png."
        )
    rows = [photo.picture_id for photo in masked]
    outlines = snapshot.rows(
        "SELECT picture_id, region, outline FROM internal.regions "
        "WHERE picture_id IN (SELECT unnest(?))",
        [rows],
    )
    scorer = Correspondence(
        masks.overlaps(masked, outlines), evaluator.columns_of(class_ids), evaluator.model.word_ids
    )
    names = evaluator.region_names(snapshot.pictures, np.array(rows))
    summaries = {method: scorer.summary(each) for method, each in names.items()}
    measured.tables["correspondence"] = scorer.table(names)
    measured.scores["correspondence"] = {
        "photos": len(rows),
        "trained_on": len(trained_on.intersection(rows)),
        **summaries.pop("model"),
        "baselines": summaries,
    }
    if unknown := [name for name, found in zip(masks.classes, class_ids, strict=True) if not found]:
        measured.notes.append(
            f"These classes are not keywords, so no region is right for them: {', '.join(unknown)}."
        )
