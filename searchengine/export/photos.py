"""Chooses, from a published index, the words and the place for each photo's sidecars."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from searchengine.collection.paths import display
from searchengine.errors import SearchEngineError
from searchengine.export import sidecars
from searchengine.export.editing import PhotoWords
from searchengine.export.rows import streamed
from searchengine.export.sidecars import SidecarReport
from searchengine.export.vocabulary import ExportVocabulary
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

LIKELY = 0.8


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
    # A copy of an index still lists the original's folders, and must not write in them unasked.
    inherited = [] if options.folder else _roots(snapshot, "named_in <> ?", snapshot.folder.id)
    photos = _photo_words(snapshot, options, inherited)
    if options.take_back:
        mirrors = _mirrors(snapshot, options.folder)
        trees = [mirror for root, mirror in mirrors.items() if root not in inherited]
        # Sidecars stay behind where photos have left. A photo's own folder may lie behind a link.
        folders = {os.path.normpath(folder) for tree in trees for folder, _, _ in os.walk(tree)}
        folders |= {photo.folder for photo in photos if not options.folder}
        progress.start("Taking back", len(folders))
        report = sidecars.take_back(sorted(folders), options.dry_run, progress)
    else:
        progress.start("Sidecars", snapshot.value("SELECT count(*) FROM images"))
        report = sidecars.update_sidecars(photos, options.dry_run, progress)
    report.problems[:0] = [
        f"{display(root)}: this index is a copy, and the folder is its original's; to export there "
        "too, name the folder to `searchengine index` first."
        for root in inherited
    ]
    return report


def _photo_words(
    snapshot: Snapshot, options: SidecarOptions, left_out: list[bytes]
) -> Iterator[PhotoWords]:
    mirrors, vocabulary = _mirrors(snapshot, options.folder), ExportVocabulary.of(snapshot)
    rows = streamed(snapshot, sql("export/sidecars"), {"least": options.min_probability})
    for location, *lists in rows:
        keywords, from_tables, confirmed, rejected, predicted, likely = (
            words or [] for words in lists
        )
        roots = [root for root in mirrors if location.startswith(root)]
        # A file belongs to the innermost folder, and is mirrored with the outermost.
        if roots[-1] in left_out:
            continue
        yield PhotoWords(
            location,
            folder=os.path.dirname(mirrors[roots[0]] + location.removeprefix(roots[0])),
            confirmed=confirmed + from_tables if options.table_keywords else confirmed,
            predicted=likely if options.predictions else (),
            still_keywords=keywords,
            still_predicted=() if options.predictions else predicted,
            rejected=rejected,
            vocabulary=vocabulary,
        )


def _roots(snapshot: Snapshot, condition: str = "true", *parameters: object) -> list[bytes]:
    """The folders of photos, outer ones first, each with its closing separator."""
    query = f"SELECT path FROM catalog.sources WHERE kind = 'folder' AND {condition} ORDER BY 1"
    return [os.path.join(row["path"], b"") for row in snapshot.rows(query, parameters)]


def _mirrors(snapshot: Snapshot, folder: Path | None) -> dict[bytes, bytes]:
    """Where each photo folder's sidecars go: under its name, or its whole path if two share one."""
    if folder is None:
        return {root: root for root in _roots(snapshot)}
    roots = [Path(os.fsdecode(root)) for root in _roots(snapshot)]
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
