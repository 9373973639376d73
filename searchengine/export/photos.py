"""Chooses, from a published index, the words and the place for each photo's sidecars."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from searchengine.errors import SearchEngineError
from searchengine.export import sidecars
from searchengine.export.sidecars import PhotoWords, SidecarReport
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

LIKELY = 0.8
_BATCH_ROWS = 10_000


@dataclass(frozen=True)
class SidecarOptions:
    folder: Path | None  # None: beside the photos
    predictions: bool = False
    min_probability: float = LIKELY
    table_keywords: bool = False
    take_back: bool = False
    dry_run: bool = False


def export_sidecars(
    snapshot: Snapshot, options: SidecarOptions, progress: Progress
) -> SidecarReport:
    if options.predictions and not (snapshot.model and snapshot.model.calibrated):
        raise SearchEngineError(
            "This index has no measured probabilities to choose predictions by: "
            "keyword more photos and index again, or leave out --predictions."
        )
    photos = _photo_words(snapshot, options)
    if options.take_back:
        folders = sorted({photo.folder for photo in photos})
        if options.folder:  # there, sidecars stay behind when their photos move
            mirrors = _mirrors(snapshot, options.folder).values()
            folders = sorted(folder for mirror in mirrors for folder, _, _ in os.walk(mirror))
        progress.start("Taking back", len(folders))
        return sidecars.take_back(folders, options.dry_run, progress)
    progress.start("Sidecars", snapshot.value("SELECT count(*) FROM images"))
    return sidecars.update_sidecars(photos, options.dry_run, progress)


def _photo_words(snapshot: Snapshot, options: SidecarOptions) -> Iterator[PhotoWords]:
    mirrors = _mirrors(snapshot, options.folder)
    with snapshot.connection.cursor() as cursor:
        cursor.execute(sql("export/sidecars"), {"least": options.min_probability})
        while batch := cursor.fetchmany(_BATCH_ROWS):
            for location, *lists in batch:
                keywords, from_tables, confirmed, rejected, predicted, likely = (
                    words or [] for words in lists
                )
                root = next(root for root in mirrors if location.startswith(root))
                yield PhotoWords(
                    location,
                    folder=os.path.dirname(mirrors[root] + location.removeprefix(root)),
                    confirmed=confirmed + from_tables if options.table_keywords else confirmed,
                    predicted=likely if options.predictions else (),
                    still_keywords=keywords,
                    still_predicted=() if options.predictions else predicted,
                    rejected=rejected,
                )


def _mirrors(snapshot: Snapshot, folder: Path | None) -> dict[bytes, bytes]:
    """Where each photo folder's sidecars go: under its name, or its whole path if two share one."""
    if folder is None:
        return {b"": b""}
    sources = snapshot.rows("SELECT path FROM catalog.sources WHERE kind = 'folder' ORDER BY 1")
    roots = [Path(os.fsdecode(source["path"])) for source in sources]
    names = Counter(root.name for root in roots)
    return {
        _with_slash(root): _with_slash(
            folder.absolute()
            / (root.name if names[root.name] == 1 else root.relative_to(root.anchor))
        )
        for root in roots
    }


def _with_slash(folder: Path) -> bytes:
    return os.path.join(os.fsencode(folder), b"")
