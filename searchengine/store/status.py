"""What an index holds, and what state it is in."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from searchengine.collection.folders import display
from searchengine.resources import sql
from searchengine.store.activity import current_activity
from searchengine.store.corrections import CorrectionLog
from searchengine.store.layout import IndexFolder
from searchengine.store.manifest import NotPublishedError, copy_staleness
from searchengine.store.problems import read_problems
from searchengine.store.snapshot import Snapshot


@dataclass(frozen=True)
class Status:
    path: str
    activity: dict[str, Any] | None
    """What the indexer is doing, if one is running."""
    notes: list[str]
    problems: list[str] = field(default_factory=list)
    """What runs have complained of, and nobody has mended yet."""
    published_at: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    sources: list[dict[str, Any]] = field(default_factory=list)
    """The kind (folder, table or tokens) and path of each, and whether it is `available`."""
    photos: int = 0
    tagged: int = 0
    words: int = 0
    predicted_words: int = 0
    corrections: int = 0
    skipped: list[dict[str, str]] = field(default_factory=list)
    trained_at: str | None = None
    scores: dict[str, Any] = field(default_factory=dict)
    """The held-out figures of the model in use, or a `statement` of why there are none."""


def read_status(folder: IndexFolder, published: Callable[[], Snapshot]) -> Status:
    activity = current_activity(folder)
    try:
        snapshot = published()
    except NotPublishedError as error:
        notes = [] if activity else [str(error)]
        return Status(str(folder.path), activity, notes, read_problems(folder))
    (counts,) = snapshot.rows(sql("search/status"))
    return Status(
        str(folder.path),
        activity,
        read_notes(snapshot, bool(activity)),
        read_problems(folder),
        published_at=snapshot.manifest.published_at,
        settings=asdict(snapshot.manifest.settings),
        sources=read_sources(snapshot),
        skipped=snapshot.rows("FROM skipped"),
        **counts | {"scores": json.loads(counts["scores"] or "{}")},
    )


def read_sources(snapshot: Snapshot) -> list[dict[str, Any]]:
    return [
        {
            "kind": row["kind"],
            "path": display(row["path"]),
            "available": os.path.exists(row["path"]),
        }
        for row in snapshot.rows("FROM catalog.sources")
    ]


def read_notes(snapshot: Snapshot, is_indexing: bool) -> list[str]:
    folder, notes = snapshot.folder, []
    if not is_indexing and (stale := copy_staleness(folder, snapshot.manifest)):
        notes.append(stale)
    backup = CorrectionLog(folder).backup
    if not snapshot.corrections_version and backup.exists() and backup.stat().st_size:
        notes.append(
            "An earlier index in this folder had corrections; bring them back with "
            f"`searchengine corrections import {backup}`."
        )
    notes += [f"{row['path']}: {row['warning']}" for row in snapshot.rows("FROM catalog.warnings")]
    return notes
