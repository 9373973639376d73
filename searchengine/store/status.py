"""What an index holds, and what state it is in."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from searchengine.collection.paths import display
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store.activity import current_activity
from searchengine.store.corrections import CorrectionLog
from searchengine.store.damage import Fault, obvious_damage
from searchengine.store.layout import IndexFolder
from searchengine.store.manifest import NotPublishedError, copy_staleness
from searchengine.store.problems import read_problems
from searchengine.store.snapshot import Snapshot

_THUMBNAILS_TRIED = 20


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
    corrections_backup: str | None = None
    skipped: list[dict[str, str]] = field(default_factory=list)
    trained_at: str | None = None
    scores: dict[str, Any] = field(default_factory=dict)
    """The held-out figures of the model in use, or a `statement` of why there are none."""
    offer: str | None = None
    """What this release could add to an index that an earlier one made."""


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
        settings=msgspec.to_builtins(snapshot.manifest.settings),
        sources=read_sources(snapshot),
        corrections_backup=str(CorrectionLog(folder).backup) if counts["corrections"] else None,
        offer=_offer(snapshot.manifest.settings),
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
    folder, notes = snapshot.folder, list[str]()
    if not is_indexing:
        notes += map(str, _obvious_damage(snapshot))
        notes += filter(None, [copy_staleness(folder, snapshot.manifest)])
    if not snapshot.corrections_version:
        notes += [
            "An earlier index in this folder had corrections; bring them back with "
            f"`searchengine corrections import {backup}`."
            for backup in CorrectionLog(folder).file.backup.of_earlier_indexes()[-1:]
        ]
    notes += [f"{row['path']}: {row['warning']}" for row in snapshot.rows("FROM catalog.warnings")]
    return notes


def _obvious_damage(snapshot: Snapshot) -> list[Fault]:
    some = snapshot.rows(
        "SELECT picture_key, orientation FROM catalog.images "
        f"WHERE picture_id IS NOT NULL AND location IS NOT NULL LIMIT {_THUMBNAILS_TRIED}"
    )
    pictures = [(row["picture_key"], row["orientation"]) for row in some]
    return obvious_damage(snapshot.folder, snapshot.manifest, pictures)


def _offer(settings: Settings) -> str | None:
    if settings.open_vocabulary is not None or not settings.allows_text_model:
        return None
    return (
        "A text model can now find any word or description, and name regions better: "
        "`searchengine index --open-vocabulary` adds it."
    )
