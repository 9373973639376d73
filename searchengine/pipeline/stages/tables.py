"""Reads the tables of an index, and gives each row to its photo.

A table is read again only when it has changed, or when a photo arrives that one of its rows is
waiting for. Then only the photos whose rows differ are written.
"""

import os
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import msgspec

from searchengine.collection.folders import display
from searchengine.collection.stamps import file_stamp as file_stamp
from searchengine.collection.tables import TableOptions
from searchengine.collection.tables.bindings import Binder, name_key, unbound
from searchengine.collection.tables.matching import bare_name, match_rows
from searchengine.collection.tables.reading import Row, Table, surviving_columns
from searchengine.errors import SearchEngineError
from searchengine.pipeline.table_reports import File as File
from searchengine.pipeline.table_reports import TableReading
from searchengine.progress import Progress
from searchengine.store import database, records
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
    problems: list[str] | None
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
    for table in ("statements", "notes", "table_bindings"):
        work.execute(f"DELETE FROM {table} WHERE table_id = ?", [table_id])


def indexed_files(work: Work) -> dict[File, int | None]:
    listed = work.execute(
        "SELECT folders.path, relative, image_id FROM files JOIN folders USING (folder_id) "
        "WHERE NOT holds_tokens ORDER BY image_id"
    )
    return {(root, relative): image_id for root, relative, image_id in listed.fetchall()}


def refresh_tables(work: Work, unread: Iterable[File], language: str | None = None) -> list[str]:
    """Returns a note for each table with problems, whether or not it had to be read."""
    notes: list[str] = []
    files = cache(lambda: dict.fromkeys(unread) | indexed_files(work))
    awaited = records.tables_awaiting_arrivals(work)
    listed = work.rows("FROM keyword_tables ORDER BY table_id")
    for table in msgspec.convert(listed, list[_Registered]):
        state = file_stamp(table.path)
        stamp = f"{state} {language} {table.options}"
        # A row that fits several photos may fit one after any change.
        is_due = table.table_id in awaited or (table.has_ambiguous and work.is_stale("tables"))
        if stamp == table.stamp and not is_due:
            notes.append(" ".join(table.problems or []))
            continue
        try:
            notes.append(" ".join(_Refresh(work, table, files(), language).store(stamp)))
        except SearchEngineError as error:
            notes.append(f"{error} The keywords that it gave before are kept.")
            stamp = f"{_HELD}{state}" if isinstance(error, _ShrunkError) else ""
            work.execute("UPDATE keyword_tables SET stamp = ? WHERE path = ?", [stamp, table.path])
    work.execute("DELETE FROM arrivals")
    work.mark_fresh("tables")
    return list(filter(None, notes))


class _ShrunkError(SearchEngineError):
    pass


class _Refresh:
    """One reading of one table."""

    def __init__(
        self, work: Work, stored: _Registered, files: dict[File, int | None], language: str | None
    ) -> None:
        self._work, self._stored, self._files = work, stored, files
        self._earlier = records.read_bindings(work, stored.table_id)
        bound = {name for name, binding in self._earlier.items() if binding.image_id}
        options = msgspec.json.decode(stored.options, type=TableOptions)
        table = open_table(stored.path, options, list(files), bound, language)
        self._summary, self._rows = table.summary(), table.rows()
        self._described = sum(bool(row.keywords or row.caption) for row in self._rows)

    def store(self, stamp: str) -> list[str]:
        work, stored = self._work, self._stored
        news = self._news()
        placed, keys = defaultdict[int, list[Row]](list), defaultdict[int, int](int)
        self._bind()
        for name, rows in self._named.items():
            binding = self._bindings[name]
            if binding.image_id and binding.image_id in self._pictures:
                placed[binding.image_id] += rows
                # The name counts too, since it is one of the fields.
                total = keys[binding.image_id] + (binding.rows_key or 0) + int(name[:16], 16)
                keys[binding.image_id] = total % 2**64
        problems, astray = self._report()
        outdated = records.outdated_images(work, stored.table_id, keys)
        with work.change("captions") if outdated else database.transaction(work.connection):
            records.replace_rows(work, stored.table_id, {n: placed[n] for n in outdated}, keys)
            records.write_bindings(work, stored.table_id, self._earlier, self._bindings)
            work.execute(
                "UPDATE keyword_tables SET stamp = ?, described = ?, summary = ?, problems = ?, "
                "has_ambiguous = ? WHERE table_id = ?",
                [
                    stamp,
                    self._described,
                    self._summary,
                    problems,
                    self._has_ambiguous,
                    stored.table_id,
                ],
            )
        return news + problems + astray

    def _news(self) -> list[str]:
        """What has changed for the worse since the last reading."""
        stored, path, news = self._stored, display(self._stored.path), []
        if not self._rows:
            raise SearchEngineError(f"{path} is empty now.")
        if 2 * self._described < stored.described:
            loss = (
                f"{path} now has keywords or captions in {self._described:,} of its rows, "
                f"where it had them in {stored.described:,}"
            )
            if stored.described - self._described >= _MIN_ROWS_LOST:
                raise _ShrunkError(f"{loss}; if that is meant, name it again with --keywords.")
            news.append(f"{loss}.")
        elif stored.summary is None and not self._described:
            news.append(f"{path} gave no keywords or captions; --keyword-column names a column.")
        if stored.summary not in (None, self._summary):
            news.append(f"The columns of {path} have changed. It now has {self._summary}")
        return news

    def _bind(self) -> None:
        folder, image_ids = os.path.dirname(self._stored.path), list(self._files.values())
        self._matching = matching = match_rows(self._rows, folder, list(self._files))
        self._named: dict[str, list[Row]] = defaultdict(list)
        for row in self._rows:
            self._named[name_key(row.file)].append(row)
        self._found = {
            name_key(row.file): n for at, row in matching.matched if (n := image_ids[at])
        }
        listed = self._work.execute("SELECT image_id, md5(picture_key) FROM files")
        self._pictures: dict[int, str] = dict(listed.fetchall())
        names = {name: unbound(rows[0].file, rows) for name, rows in self._named.items()}
        exact = set(map(name_key, matching.exact))
        self._bindings = Binder(self._earlier, names, self._found, exact, self._pictures).bindings()

    def _report(self) -> tuple[list[str], list[str]]:
        """The problems that stand until the next reading, and what is said of this one alone."""
        gone, astray = [], []
        for name, rows in self._named.items():
            image_id, found = self._bindings[name].image_id, self._found.get(name)
            if image_id and image_id not in self._pictures:
                gone += rows
            elif found not in (None, image_id):
                astray += rows
        unmatched, ambiguous = (
            [row for row in rows if not self._bindings[name_key(row.file)].image_id]
            for rows in (self._matching.unmatched, self._matching.ambiguous)
        )
        self._has_ambiguous = bool(ambiguous)
        reading = TableReading(
            display(self._stored.path), len(self._rows), [], unmatched, ambiguous
        )
        problems = reading.problems() + ([reading.gone(gone)] if gone else [])
        return problems, [reading.astray(astray)] if astray else []
