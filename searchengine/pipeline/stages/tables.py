"""Reads the tables of an index, and gives each row to its photo.

A table is read again when it has changed, and then only the photos whose rows differ are written.
A new photo is matched with the stored rows that have none.
"""

import os
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import msgspec

from searchengine.collection.paths import display
from searchengine.collection.stamps import file_stamp
from searchengine.collection.tables import TableOptions
from searchengine.collection.tables.bindings import name_key
from searchengine.collection.tables.matching import bare_name, match_rows
from searchengine.collection.tables.reading import Row, Table, surviving_columns
from searchengine.errors import SearchEngineError
from searchengine.pipeline.stages.table_rows import Placement, place_waiting_rows
from searchengine.pipeline.table_reports import ROWS_SHOWN, File, RowNotes, TableReading
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store import database, records, waiting_rows
from searchengine.store.work import Work

_MIN_ROWS_LOST = 10
"""A table that loses most of its rows is held back, unless it is so small that this is an edit."""
_HELD = "held "


class _Registered(msgspec.Struct):
    """A row of `keyword_tables`."""

    table_id: int
    path: bytes
    options: str
    stamp: str | None
    described: int
    summary: str | None
    row_count: int
    problems: str | None
    has_ambiguous: bool


def open_table(
    path: bytes,
    options: TableOptions,
    files: Sequence[File],
    bound: Container[str] = (),
    language: str | None = None,
) -> Table:
    """Its file column is the one that has the `bound` names, or else that names the files."""
    names = {bare_name(display(relative)) for _, relative in files}

    def fit(name: str) -> int:
        return 1000 if bound and name_key(name) in bound else bare_name(name) in names

    return Table(Path(os.fsdecode(path)), options, fit, language)


def match_table(path: bytes, table: Table, files: Sequence[File]) -> TableReading:
    """By the names that the files have now. A table that names none of them is refused."""
    reading = TableReading.of(path, match_rows(table.rows(), os.path.dirname(path), files), files)
    reading.require_a_match(files)
    return reading


def preview_table(
    path: bytes, options: TableOptions, files: Sequence[File], progress: Progress
) -> None:
    """Says how a table that has just been named is read, or refuses it."""
    table = open_table(path, options, files)
    match_table(path, table, files)
    for line in (table.summary(), *table.doubts()):
        progress.say(f"{display(os.path.basename(path))}: {line}")


def requested_options(work: Work, path: bytes, given: TableOptions | None) -> TableOptions:
    """New options replace the old, except that a private or skipped column stays so."""
    text = work.value("SELECT options FROM keyword_tables WHERE path = ?", [path])
    stored = msgspec.json.decode(text or "{}", type=TableOptions)
    if given is None or not (stored.private_columns or stored.skip_columns):
        return given or stored
    still = partial(surviving_columns, Path(os.fsdecode(path)), given)
    private = [*still(stored.private_columns), *given.private_columns]
    skipped = [*still(stored.skip_columns), *given.skip_columns]
    return replace(given, private_columns=sorted(set(private)), skip_columns=sorted(set(skipped)))


def add_table(work: Work, path: bytes, options: TableOptions | None) -> None:
    """Naming a table that was held back for losing its rows says that this was meant."""
    text = msgspec.json.encode(requested_options(work, path, options)).decode()
    if not work.value("SELECT count(*) FROM keyword_tables WHERE path = ?", [path]):
        work.execute("INSERT INTO keyword_tables (path, options) VALUES (?, ?)", [path, text])
    work.execute(
        "UPDATE keyword_tables SET options = $1, described = 0, summary = NULL "
        "WHERE path = $2 AND (stamp = $3 OR ($4 AND options <> $1))",
        [text, path, f"{_HELD}{file_stamp(path)}", options is not None],
    )


def clear_table(work: Work, table_id: int) -> None:
    for table in ("statements", "notes", "table_bindings", "waiting_rows"):
        work.execute(f"DELETE FROM {table} WHERE table_id = ?", [table_id])


def indexed_files(work: Work) -> dict[File, int | None]:
    listed = work.execute(
        "SELECT folders.path, relative, image_id FROM files JOIN folders USING (folder_id) "
        "WHERE NOT holds_tokens ORDER BY image_id"
    )
    return {(root, relative): image_id for root, relative, image_id in listed.fetchall()}


def refresh_tables(work: Work, unread: Iterable[File], language: str | None = None) -> list[str]:
    """Returns a note for each table with problems, whether or not it had to be read."""
    listed = work.rows("FROM keyword_tables ORDER BY table_id")
    work.execute(sql("store/follow_retouches"))
    refresh = _Refresh(work, list(unread) if listed else [], language)
    notes = [refresh.note(table) for table in msgspec.convert(listed, list[_Registered])]
    work.execute("DELETE FROM arrivals")
    work.mark_fresh("tables")
    return list(filter(None, notes))


class _ShrunkError(SearchEngineError):
    pass


class _Refresh:
    def __init__(self, work: Work, unread: list[File], language: str | None) -> None:
        self._work, self._unread, self._language = work, unread, language
        self._keeps_waiting_rows = not work.settings.exclude

    def note(self, table: _Registered) -> str:
        """Brings the table up to date, and says what is wrong with it."""
        work, state, news = self._work, file_stamp(table.path), []
        stamp = f"{state} {self._language} {self._keeps_waiting_rows} {table.options}"
        try:
            if (
                stamp != table.stamp
                # A row that fits several photos may fit one after any change.
                or (table.has_ambiguous and work.is_stale("tables"))
                or not place_waiting_rows(work, table.table_id, table.path, self._unread)
            ):
                news = self._read(table, stamp)
        except SearchEngineError as error:
            stamp = f"{_HELD}{state}" if isinstance(error, _ShrunkError) else ""
            work.execute("UPDATE keyword_tables SET stamp = ? WHERE path = ?", [stamp, table.path])
            return f"{error} The keywords that it gave before are kept."
        unmatched = waiting_rows.unmatched(work, table.table_id, ROWS_SHOWN + 1)
        standing = RowNotes(display(table.path), table.row_count).unmatched(*unmatched)
        return _joined([*news, standing, table.problems])

    @cached_property
    def _files(self) -> dict[File, int | None]:
        return dict.fromkeys(self._unread) | indexed_files(self._work)

    def _read(self, stored: _Registered, stamp: str) -> list[str]:
        """Updates `stored` too. Returns what is to be said of this reading alone."""
        work = self._work
        earlier = records.read_bindings(work, stored.table_id)
        summary, rows = self._rows(stored, {name for name in earlier if earlier[name].image_id})
        described = sum(bool(row.keywords or row.caption) for row in rows)
        news = _changes(stored, summary, described)
        pictures = dict(work.execute("SELECT image_id, md5(picture_key) FROM files").fetchall())
        placement = Placement(rows, stored.path, self._files, earlier, pictures)
        notes = RowNotes(display(stored.path), len(rows))
        stored.row_count = len(rows)
        stored.problems = _joined(
            [notes.ambiguous(placement.ambiguous), notes.gone(placement.gone)]
        )
        outdated = records.outdated_images(work, stored.table_id, placement.keys)
        with work.change("captions") if outdated else database.transaction(work.connection):
            placement.store(work, stored.table_id, outdated, self._keeps_waiting_rows)
            work.execute(
                "UPDATE keyword_tables SET stamp = ?, described = ?, summary = ?, row_count = ?, "
                "problems = ?, has_ambiguous = ? WHERE table_id = ?",
                [stamp, described, summary, len(rows), stored.problems,
                 bool(placement.ambiguous), stored.table_id],
            )  # fmt: skip
        return [*news, notes.astray(placement.astray)]

    def _rows(self, stored: _Registered, bound: set[str]) -> tuple[str, list[Row]]:
        options = msgspec.json.decode(stored.options, type=TableOptions)
        table = open_table(stored.path, options, list(self._files), bound, self._language)
        if not (rows := table.rows()):
            raise SearchEngineError(f"{display(stored.path)} is empty now.")
        return table.summary(), rows


def _changes(stored: _Registered, summary: str, described: int) -> list[str]:
    """What the user may not expect of a table. One that has lost many rows is refused."""
    path, news = display(stored.path), []
    if 2 * described < stored.described:
        loss = (
            f"{path} now has keywords or captions in {described:,} of its rows, "
            f"where it had them in {stored.described:,}"
        )
        if stored.described - described >= _MIN_ROWS_LOST:
            raise _ShrunkError(f"{loss}; if that is meant, name it again with --keywords.")
        news.append(f"{loss}.")
    elif stored.summary is None and not described:
        news.append(f"{path} gave no keywords or captions; --keyword-column names a column.")
    if stored.summary not in (None, summary):
        news.append(f"The columns of {path} have changed. It now has {summary}")
    return news


def _joined(sentences: Iterable[str | None]) -> str:
    return " ".join(filter(None, sentences))
