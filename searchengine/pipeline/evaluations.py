"""Keeps evaluations in the index, as the tables `evaluations` and `evaluation_*`."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np

from searchengine.collection.paths import display
from searchengine.errors import SearchEngineError
from searchengine.evaluation.evaluating import Measured
from searchengine.pipeline.run import open_run
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.layout import IndexFolder
from searchengine.store.work import Work


def keep(
    folder: IndexFolder,
    measured: Measured,
    truth: Path | None,
    masks: Path | None,
    progress: Progress,
) -> list[str]:
    """Returns what the user should know. A busy or read-only index does not cost the figures."""
    sources = [display(bytes(path)) if path else None for path in (truth, masks)]
    try:
        with open_run(folder, progress) as run:
            run.require_finished()
            with run.work.change():
                _write(run.work, measured, sources)
            return run.finish("never").notes
    except SearchEngineError as error:
        return [f"These figures are not stored in the index. {error}"]


def _write(work: Work, measured: Measured, sources: list[str | None]) -> None:
    """Takes the place of an earlier evaluation of the same model on the same files."""
    work.execute(sql("evaluation/evaluations"))
    scores = measured.scores
    evaluation_id = work.value(
        "SELECT coalesce(min(evaluation_id) FILTER (run_id = ? AND truth IS NOT DISTINCT FROM ? "
        "AND masks IS NOT DISTINCT FROM ?), max(evaluation_id) + 1, 1) FROM results.evaluations",
        [scores["run_id"], *sources],
    )
    existing = database.table_names(work.connection, "work", "results")
    for name in existing:
        work.execute(f"DELETE FROM results.{name} WHERE evaluation_id = ?", [evaluation_id])
    headline = [scores.get(name) for name in ("photos", "f1", "map")]
    work.execute(
        "INSERT INTO results.evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [evaluation_id, scores["run_id"], datetime.now(), *sources, *headline, json.dumps(scores)],
    )
    for name, table in measured.tables.items():
        ids = np.full(len(next(iter(table.values()))), evaluation_id, np.int32)
        known = f"evaluation_{name}" in existing
        write = database.insert_columns if known else database.create_from_columns
        write(work.connection, f"results.evaluation_{name}", {"evaluation_id": ids} | table)
