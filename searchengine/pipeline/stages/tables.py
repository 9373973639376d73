"""Reads the tables of an index, and gives each row to its photo."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from searchengine.collection.folders import display
from searchengine.collection.tables import TableOptions
from searchengine.collection.tables.matching import Matching, match_rows
from searchengine.collection.tables.reading import Row, read_table
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.store.records import add_records
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Work

File = tuple[bytes, bytes]
"""A folder and a path within it."""


@dataclass(frozen=True)
class TableReading:
    """How a table was understood."""

    path: str
    rows: int
    matched: list[tuple[str, Row]]
    """Each row that names one photo, after that photo's path."""
    unmatched: list[Row]
    ambiguous: list[Row]

    def problems(self) -> list[str]:
        groups = (("no photo", self.unmatched), ("several photos", self.ambiguous))
        return [
            f"{len(rows):,} of {self.rows:,} rows of {self.path} match {what}: "
            + ", ".join(f"{row.file!r} (line {row.line})" for row in rows[:3])
            + (", …" if len(rows) > 3 else ".")
            for what, rows in groups
            if rows
        ]


def preview_table(
    path: bytes, options: TableOptions, files: Sequence[File], progress: Progress | None = None
) -> TableReading:
    """Read a table against the files, and refuse one that names none of them."""
    reading = _reading(path, _match(path, options, files, progress), files)
    if not reading.rows:
        raise SearchEngineError(f"{reading.path} has no rows under its header.")
    if not reading.matched and reading.ambiguous:
        raise SearchEngineError(
            f"No row of {reading.path} matches just one photo: {reading.ambiguous[0].file!r} fits "
            "several, so give each file's folder too."
        )
    if not reading.matched:
        example = f", where the photos have names like {display(files[0][1])!r}" if files else ""
        raise SearchEngineError(
            f"No row of {reading.path} matches a photo: it names files like "
            f"{reading.unmatched[0].file!r}{example}."
        )
    return reading


def add_table(work: Work, path: bytes, options: TableOptions | None) -> None:
    """A table that is named again without options keeps those that it had."""
    text = json.dumps(asdict(options or TableOptions()))
    if not work.value("SELECT count(*) FROM keyword_tables WHERE path = ?", [path]):
        work.execute("INSERT INTO keyword_tables (path, options) VALUES (?, ?)", [path, text])
    elif options:
        work.execute("UPDATE keyword_tables SET options = ? WHERE path = ?", [text, path])


def stored_options(work: Work, path: bytes) -> TableOptions:
    text = work.value("SELECT options FROM keyword_tables WHERE path = ?", [path]) or "{}"
    fields = json.loads(text).items()
    options: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in fields}
    return TableOptions(**options)


def clear_table(work: Work, table_id: int) -> None:
    for table in ("statements", "notes", "table_matches"):
        work.execute(f"DELETE FROM {table} WHERE table_id = ?", [table_id])


def indexed_files(work: Work) -> dict[File, int | None]:
    listed = work.execute(
        "SELECT folders.path, relative, image_id FROM files JOIN folders USING (folder_id) "
        "WHERE NOT holds_tokens ORDER BY image_id"
    )
    return {(root, relative): image_id for root, relative, image_id in listed.fetchall()}


def file_stamp(path: bytes) -> str | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def refresh_tables(work: Work, unread: Iterable[File]) -> list[str]:
    notes: list[str] = []
    files: dict[File, int | None] = {}
    for table in work.rows("FROM keyword_tables ORDER BY table_id"):
        path, stamp = table["path"], f"{file_stamp(table['path'])} {table['options']}"
        if stamp == table["stamp"] and not work.is_stale("tables"):
            continue
        files = files or dict.fromkeys(unread) | indexed_files(work)
        try:
            matching = _match(path, stored_options(work, path), list(files))
            if not (matching.matched or matching.unmatched or matching.ambiguous):
                raise SearchEngineError(f"{display(path)} is empty now.")
        except SearchEngineError as error:
            notes.append(f"{error} The keywords that it gave before are kept.")
            stamp = ""
        else:
            notes += _store_table(work, table["table_id"], path, matching, files).problems()
        work.execute("UPDATE keyword_tables SET stamp = ? WHERE path = ?", [stamp, path])
    work.mark_fresh("tables")
    return notes


def _store_table(
    work: Work, table_id: int, path: bytes, matching: Matching, files: dict[File, int | None]
) -> TableReading:
    """A row that no longer finds its one photo keeps the photo that it found before."""
    image_ids = list(files.values())
    earlier = dict(
        work.execute(
            "SELECT name, image_id FROM table_matches WHERE table_id = ?", [table_id]
        ).fetchall()
    )
    found = [(image_id, row) for n, row in matching.matched if (image_id := image_ids[n])]
    lost = [*matching.unmatched, *matching.ambiguous]
    found += [(earlier[row.file], row) for row in lost if row.file in earlier]
    with work.change("captions"):
        clear_table(work, table_id)
        work.append("table_matches", {(table_id, row.file, n) for n, row in found})
        add_statements(work, "table", ((n, row.keywords) for n, row in found), table_id)
        add_records(work, found, table_id)
    return TableReading(
        display(path),
        rows=len(matching.matched) + len(lost),
        matched=[],
        unmatched=[row for row in matching.unmatched if row.file not in earlier],
        ambiguous=[row for row in matching.ambiguous if row.file not in earlier],
    )


def _match(
    path: bytes, options: TableOptions, files: Sequence[File], progress: Progress | None = None
) -> Matching:
    rows = read_table(Path(os.fsdecode(path)), options, progress)
    return match_rows(rows, os.path.dirname(path), files)


def _reading(path: bytes, matching: Matching, files: Sequence[File]) -> TableReading:
    matched = [(display(os.path.join(*files[n])), row) for n, row in matching.matched]
    rows = len(matched) + len(matching.unmatched) + len(matching.ambiguous)
    return TableReading(display(path), rows, matched, matching.unmatched, matching.ambiguous)
