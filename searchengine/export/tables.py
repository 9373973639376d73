"""The words as a table, with a row for each word of each photo or a row for each photo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from searchengine.atomic import replacing
from searchengine.collection.tables.spreadsheet_text import csv_lines
from searchengine.errors import SearchEngineError
from searchengine.export.by_photo import PhotoTable
from searchengine.export.formats import WRITERS, Rows, parquet_copy
from searchengine.export.rows import streamed
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.snapshot import Snapshot


@dataclass(frozen=True)
class TableExport:
    min_probability: float = 0
    overwrite: bool = False
    dry_run: bool = False
    by_photo: bool = False
    changed: bool = False
    """Only the photos that have changed since the last export by photo."""
    since: str | None = None
    """The time of the export to compare with, if that may no longer be the last."""


class WordTable:
    header = ("path", "word", "kind", "probability", "source")

    def __init__(self, snapshot: Snapshot, min_probability: float) -> None:
        self._snapshot = snapshot
        self._query = sql("export/matches"), {"least": min_probability}

    def rows(self) -> Iterator[Sequence[object]]:
        return streamed(self._snapshot, *self._query)

    def copy_to_parquet(self, path: Path) -> int:
        """Straight from the query, as there can be tens of millions of rows."""
        query, parameters = self._query
        # Not through the snapshot's own methods, which take any I/O error for a damaged index.
        with self._snapshot.connection.cursor() as cursor:
            return int(database.value(cursor, parquet_copy(query, path), parameters))


def write_table(snapshot: Snapshot, path: Path, options: TableExport) -> int:
    """Writes the format that the extension names, and returns the number of rows."""
    table, suffix = _table(snapshot, options), path.suffix.lower()
    if suffix not in WRITERS:
        raise SearchEngineError(f"{path} names no format: end it in .xlsx, .csv or .parquet.")
    if path.exists() and not options.overwrite:
        raise SearchEngineError(f"{path} exists already: choose another name or add --overwrite.")
    if options.dry_run:
        return sum(1 for _ in table.rows())
    try:
        with replacing(path) as draft:
            count = _write(table, draft, suffix)
    except (OSError, duckdb.IOException) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SearchEngineError(
            f"{path} cannot be written ({reason}): choose another place."
        ) from error
    if isinstance(table, PhotoTable):
        table.remember()
    return count


def table_lines(snapshot: Snapshot, options: TableExport) -> Iterator[str]:
    """The table as CSV, a line at a time."""
    table = _table(snapshot, options)
    yield from csv_lines(table.header, table.rows())
    if isinstance(table, PhotoTable) and not options.dry_run:
        table.remember()


def _table(snapshot: Snapshot, options: TableExport) -> WordTable | PhotoTable:
    if options.changed and not options.by_photo:
        raise SearchEngineError("--changed compares exports by photo: add --by-photo.")
    if options.by_photo and options.min_probability:
        raise SearchEngineError("--by-photo writes no predictions: leave out --min-probability.")
    if options.by_photo:
        return PhotoTable(snapshot, options.changed, options.since)
    return WordTable(snapshot, options.min_probability)


def _write(table: WordTable | PhotoTable, path: Path, suffix: str) -> int:
    if isinstance(table, WordTable) and suffix == ".parquet":
        return table.copy_to_parquet(path)
    count = 0

    def counting() -> Rows:
        nonlocal count
        for row in table.rows():
            count += 1
            yield row

    WRITERS[suffix](path, table.header, counting())
    return count
