"""A dry run: what the folders hold and how the tables read, with nothing stored."""

import os
from dataclasses import dataclass
from pathlib import Path

from searchengine.collection.tables import TableOptions
from searchengine.collection.tables.reading import describe_table
from searchengine.pipeline.request import Request
from searchengine.pipeline.run import open_run
from searchengine.pipeline.stages import tables
from searchengine.pipeline.stages.scan import scan_folders, scanned_files
from searchengine.progress import Progress
from searchengine.store.layout import IndexFolder


@dataclass(frozen=True)
class Preview:
    photos: int
    tables: list[tuple[list[str], tables.TableReading]]
    """For each table, how its columns were understood and what its rows match."""


def preview(folder: IndexFolder, request: Request) -> Preview:
    roots, exclude, stored = [], request.exclude, {}
    if folder.work.exists():
        with open_run(folder, Progress()) as run:
            roots, exclude = run.roots(), [*run.settings.exclude, *exclude]
            stored = {path: tables.stored_options(run.work, path) for path in request.tables}
    files = scanned_files(scan_folders(roots, request.folders, exclude, folder))
    readings = []
    for path in request.tables:
        options = request.table_options or stored.get(path, TableOptions())
        reading = tables.preview_table(path, options, files)
        readings.append((describe_table(Path(os.fsdecode(path)), options), reading))
    return Preview(len(files), readings)
