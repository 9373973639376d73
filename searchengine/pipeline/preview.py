"""A dry run: what the folders hold and how the tables read, with nothing stored."""

from dataclasses import dataclass

from searchengine.collection.tables import TableOptions
from searchengine.pipeline.request import Request
from searchengine.pipeline.run import open_run
from searchengine.pipeline.stages import tables
from searchengine.pipeline.stages.scan import scan_folders, scanned_files
from searchengine.pipeline.table_reports import TableReading
from searchengine.progress import Progress
from searchengine.store.layout import IndexFolder


@dataclass(frozen=True)
class Preview:
    photos: int
    tables: list[tuple[list[str], TableReading]]
    """For each table, how its columns were understood and what its rows match."""


def preview(folder: IndexFolder, request: Request) -> Preview:
    roots, exclude, stored = [], request.exclude, {}
    if folder.work.exists():
        with open_run(folder, Progress()) as run:
            roots, exclude = run.work.roots(), [*run.settings.exclusions, *exclude]
            stored = {
                path: tables.requested_options(run.work, path, request.table_options)
                for path in request.tables
            }
    files = scanned_files(scan_folders(roots, request.folders, exclude, folder))
    readings = []
    for path in request.tables:
        options = stored.get(path) or request.table_options or TableOptions()
        table = tables.open_table(path, options, files)
        readings.append((table.description(), tables.match_table(path, table, files)))
    return Preview(len(files), readings)
