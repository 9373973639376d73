"""Every photo's words as a table: CSV for spreadsheets, Parquet for data tools."""

from collections.abc import Iterator
from pathlib import Path

import duckdb

from searchengine.atomic import replacing
from searchengine.collection.tables.spreadsheet_text import csv_lines
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store.database import literal
from searchengine.store.snapshot import Snapshot

_BATCH_ROWS = 10_000


def export_table(
    snapshot: Snapshot,
    path: Path,
    min_probability: float = 0,
    overwrite: bool = False,
    dry_run: bool = False,
) -> int:
    """Writes the format that the extension names, and returns the number of rows."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise SearchEngineError(f"{path} names no format: end it in .csv or .parquet.")
    if path.exists() and not overwrite:
        raise SearchEngineError(f"{path} exists already: choose another name or add --overwrite.")
    query, parameters = sql("export/matches"), {"least": min_probability}
    try:
        if not dry_run:
            with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
                if suffix == ".csv":
                    file.writelines(table_lines(snapshot, min_probability))
                else:
                    copy = (
                        f"COPY ({query}) TO {literal(draft)} (FORMAT parquet, USE_TMP_FILE false)"
                    )
                    snapshot.value(copy, parameters)
    except (OSError, duckdb.IOException) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SearchEngineError(
            f"{path} cannot be written ({reason}): choose another place."
        ) from error
    return int(snapshot.value(f"SELECT count(*) FROM ({query})", parameters))


def table_lines(snapshot: Snapshot, min_probability: float = 0) -> Iterator[str]:
    """The table as CSV, a line at a time."""
    with snapshot.connection.cursor() as cursor:
        cursor.execute(sql("export/matches"), {"least": min_probability})
        header = [column[0] for column in cursor.description]
        batches = iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])
        yield from csv_lines(header, (row for batch in batches for row in batch))
