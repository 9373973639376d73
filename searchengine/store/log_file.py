"""corrections.sqlite: reads and adds entries, notices damage, and is rebuilt from its backup."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

import msgspec

from searchengine.atomic import replacing
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store.backup import Backup, read_backup
from searchengine.store.entries import Correction, as_lines, from_line, timestamp
from searchengine.store.layout import DamagedIndexError, IndexFolder

_COLUMNS = ", ".join(Correction.__struct_fields__)
_INSERT = f"INSERT OR IGNORE INTO corrections VALUES ({', '.join('?' * len(_COLUMNS.split()))})"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_WAIT_SECONDS = 30

_log = logging.getLogger(__name__)


class Transaction:
    """One consistent view of the log. With no connection, of a log that nobody has written to."""

    def __init__(self, connection: sqlite3.Connection | None) -> None:
        self._connection = connection

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self._connection.execute(query, parameters).fetchall() if self._connection else []

    def value(self, query: str, *parameters: object) -> Any:
        rows = self.rows(query, *parameters)
        return rows[0][0] if rows else None

    def entries(self, clauses: str, *parameters: object) -> list[Correction]:
        found = self.rows(f"SELECT {_COLUMNS} FROM corrections {clauses}", *parameters)
        return [Correction(*row) for row in found]

    def add(self, entries: Sequence[Correction]) -> list[Correction]:
        """Gives those that were not there yet."""
        assert self._connection
        insert, as_row = self._connection.cursor().execute, msgspec.structs.astuple
        return [entry for entry in entries if insert(_INSERT, as_row(entry)).rowcount]


class LogFile:
    """Any process can read or write at any time."""

    def __init__(self, folder: IndexFolder) -> None:
        self.path = folder.corrections
        self.backup = Backup(folder)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        if not self._has_been_written():
            yield Transaction(None)
            return
        with self._connect("read") as connection:
            connection.execute("BEGIN")
            yield Transaction(connection)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """Writers take turns, and no entry is committed without its backup."""
        is_new = not self._has_been_written()
        with self._connect("saved") as connection:
            if is_new:
                connection.executescript(f"BEGIN IMMEDIATE; {sql('store/corrections')} COMMIT")
            connection.execute("BEGIN IMMEDIATE")
            log = Transaction(connection)
            size = log.value("SELECT max(rowid) FROM corrections") or 0
            yield log
            if added := log.entries("WHERE rowid > ? ORDER BY rowid", size):
                last = next(iter(log.entries("WHERE rowid = ?", size)), None)
                self.backup.extend(last, added, lambda: log.entries("ORDER BY rowid"))
                connection.execute("COMMIT")

    def is_damaged(self) -> bool:
        """Reads the whole file."""
        try:
            with self.reading() as log:
                return log.value("PRAGMA integrity_check(1)") not in (None, "ok")
        except DamagedIndexError:
            return True

    def only_in_backup(self) -> list[Correction]:
        """There are some if the index folder was put back from an older copy."""
        with self.reading() as log:
            logged = set(log.rows("SELECT batch, position FROM corrections"))
        return [entry for entry in self.backup.entries() if entry.identity not in logged]

    def is_backed_up(self) -> bool:
        with self.reading() as log:
            logged = set(log.rows("SELECT batch, position FROM corrections"))
        return logged <= {entry.identity for entry in read_backup(self.backup.path)}

    def repair(self) -> None:
        """Give the log all that its backup has, and the backup all that the log has."""
        if self.is_damaged():
            self.restore()
        if (missing := self.only_in_backup()) or not self.is_backed_up():
            with self.writing() as log:
                log.add(not_after_now(missing))
                self.backup.rewrite(log.entries("ORDER BY rowid"))

    def restore(self) -> None:
        """Set the damaged file aside, and rebuild it from the backup and its own legible rows."""
        backed_up, legible = read_backup(self.backup.path), self._legible_entries()
        if not backed_up:
            message = "%s is damaged and has no backup here; %d of its entries could be read."
            _log.warning(message, self.path, len(legible))
        with replacing(self.path) as draft:
            with closing(sqlite3.connect(draft)) as connection, connection:
                connection.executescript(sql("store/corrections"))
                Transaction(connection).add(not_after_now(backed_up + legible))
            if self.path.exists() and self.path.stat().st_size:
                moment = timestamp()[:19].replace(":", "")
                self.path.with_suffix(f".damaged-{moment}").write_bytes(self.path.read_bytes())
            self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)

    def _legible_entries(self) -> list[Correction]:
        entries: list[Correction] = []
        if not self.path.exists():
            return entries
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(self.path)) as connection:
            # With this, SQLite reads a file that is shorter than its header says.
            connection.execute("PRAGMA writable_schema = ON")
            for row in connection.execute("SELECT * FROM corrections"):
                with suppress(ValueError, TypeError):
                    entries.append(from_line(as_lines([Correction(*row)])))
        return entries

    def _has_been_written(self) -> bool:
        # In this order, as the first writer makes the file and then the note.
        is_expected = self.backup.note.exists()
        if self.path.exists() and self.path.stat().st_size:
            return True
        if is_expected:
            raise DamagedIndexError(self.path, "is missing or empty")
        return False

    @contextmanager
    def _connect(self, doing: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(
                sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None)
            ) as connection:
                yield connection
        except (OSError, sqlite3.DatabaseError) as error:
            # Python's own errors, such as for text that is not UTF-8, have no code.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
            if isinstance(error, sqlite3.DatabaseError) and code & 0xFF in _DAMAGE:
                raise DamagedIndexError(self.path) from error
            raise SearchEngineError(f"The corrections could not be {doing}: {error}.") from error


def not_after_now(entries: Sequence[Correction]) -> list[Correction]:
    """An entry from a clock that ran ahead would beat all later ones, so it is dated now."""
    now = timestamp()
    ahead = sorted((each for each in entries if each.made_at > now), key=lambda each: each.made_at)
    return [each for each in entries if each.made_at <= now] + [
        msgspec.structs.replace(each, made_at=now) for each in ahead
    ]
