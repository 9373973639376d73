"""People's corrections: the one thing in an index that cannot be recomputed.

They form a log that only grows, in a SQLite file that any process can write at any time. An entry
names its picture by content, its word by text and its region by outline, so it outlives ids, paths
and recipes. Undoing is an entry too, which makes merging two logs a union.
"""

import hashlib
import json
import os
import re
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Literal, NamedTuple, get_args

from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store.layout import IndexFolder, data_folder
from searchengine.text.words import Kind

Action = Literal["confirm", "reject", "region", "kind", "predict", "undo"]
MAX_WORD = 200


class Correction(NamedTuple):
    action: Action
    word: str | None = None
    value: str | None = None
    """A region's outline, a word's kind, "yes" or "no" for predicting, or the batch to undo."""
    picture_key: str | None = None
    orientation: int | None = None
    path: str | None = None
    """Where the photo was, for people to read."""
    batch: str = ""
    """Shared by what was done in one step, and is undone in one."""
    position: int = 0
    made_at: str = ""

    def check(self) -> None:
        texts = (self.word, self.value, self.picture_key, self.path, self.batch, self.made_at)
        numbers = (self.orientation or 0, self.position)
        if not all(isinstance(text, str | None) for text in texts) or not all(
            isinstance(number, int) for number in numbers
        ):
            raise SearchEngineError("A correction has a value of the wrong type.")
        if self.action not in get_args(Action):
            raise SearchEngineError(f"{self.action!r} is not a kind of correction.")
        if self.action != "undo" and not 0 < len((self.word or "").strip()) <= MAX_WORD:
            raise SearchEngineError(f"A word needs 1 to {MAX_WORD} characters.")
        if self.action in ("confirm", "reject", "region") and not self.picture_key:
            raise SearchEngineError("A correction does not say which photo it is about.")
        if self.action == "region" and not re.fullmatch(r"(M[0-9 ]+Z ?)+", self.value or ""):
            raise SearchEngineError("Only a region with an outline can be named.")
        if self.action == "kind" and self.value not in get_args(Kind):
            raise SearchEngineError(f"A word's kind is one of {', '.join(get_args(Kind))}.")


_COLUMNS = ", ".join(Correction._fields)


class CorrectionLog:
    def __init__(self, folder: IndexFolder) -> None:
        self._path = folder.corrections
        place = hashlib.sha256(os.fsencode(folder.path)).hexdigest()[:12]
        self.backup = data_folder() / "corrections" / f"{folder.path.name}-{place}.jsonl"

    def record(self, corrections: Sequence[Correction]) -> str:
        """Keep the corrections as one batch, and return its id."""
        batch, now = uuid.uuid4().hex, datetime.now(UTC).isoformat()
        self._add(
            [
                correction._replace(batch=batch, position=position, made_at=now)
                for position, correction in enumerate(corrections)
            ]
        )
        return batch

    def undo(self, batch: str | None = None) -> str:
        """Take back a batch, by default the latest one in force, and return its id."""
        batches = [correction.batch for correction in self.in_force()]
        batch = batch or (batches[-1] if batches else None)
        if batch is None or batch not in batches:
            raise SearchEngineError("There is no such correction to undo.")
        self.record([Correction("undo", value=batch)])
        return batch

    def version(self) -> int:
        """Rises with every entry."""
        rows = self._read("SELECT coalesce(max(rowid), 0) FROM corrections")
        return int(rows[0][0]) if rows else 0

    def in_force(self) -> list[Correction]:
        """Oldest first, without those that were undone."""
        rows = self._read(
            f"SELECT {_COLUMNS} FROM corrections WHERE action <> 'undo' AND batch NOT IN "
            "(SELECT value FROM corrections WHERE action = 'undo' AND value IS NOT NULL) "
            "ORDER BY made_at, rowid"
        )
        return [Correction(*row) for row in rows]

    def export(self) -> str:
        """The whole log, as JSON lines."""
        rows = self._read(f"SELECT {_COLUMNS} FROM corrections ORDER BY rowid")
        return _as_lines([Correction(*row) for row in rows])

    def merge(self, text: str | bytes) -> int:
        """Add the entries of an export or a backup that are not here yet, and count them."""
        if isinstance(text, bytes):
            from searchengine.text.encoding import decode_text

            text = decode_text(text)[0]
        entries = []
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            if not line.strip():
                continue
            try:
                entry = Correction(**json.loads(line))
                entry.check()
                # Entries are put in order as text.
                made_at = datetime.fromisoformat(entry.made_at).astimezone(UTC).isoformat()
            except (
                ValueError,
                TypeError,
                OverflowError,
                RecursionError,
                SearchEngineError,
            ) as error:
                raise SearchEngineError(
                    f"Line {number} is not an exported correction, so nothing was imported: {error}"
                ) from error
            entries.append(entry._replace(made_at=made_at))
        return self._add(entries)

    def _add(self, entries: Sequence[Correction]) -> int:
        for entry in entries:
            entry.check()
        insert = (
            f"INSERT OR IGNORE INTO corrections VALUES ({', '.join('?' * len(Correction._fields))})"
        )
        try:
            with self._connect() as connection, connection:
                added = [entry for entry in entries if connection.execute(insert, entry).rowcount]
                # Inside the transaction: writers take turns, and no entry lacks its backup.
                self._back_up(added)
        except (OSError, sqlite3.OperationalError) as error:
            raise SearchEngineError(f"The correction could not be saved: {error}.") from error
        return len(added)

    def _back_up(self, entries: Sequence[Correction]) -> None:
        self.backup.parent.mkdir(parents=True, exist_ok=True)
        with self.backup.open("ab", buffering=0) as file:
            size, lines = file.tell(), _as_lines(entries).encode()
            # A full disk takes part of a write; half a line would spoil the backup.
            if file.write(lines) != len(lines):
                file.truncate(size)
                raise OSError(f"no space left for {self.backup}")
            os.fsync(file.fileno())

    def _read(self, query: str) -> list[sqlite3.Row]:
        if not self._path.exists():
            return []
        with self._connect() as connection:
            return connection.execute(query).fetchall()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as connection:
            connection.execute(sql("store/corrections"))
            yield connection


def _as_lines(entries: Sequence[Correction]) -> str:
    return "".join(json.dumps(entry._asdict()) + "\n" for entry in entries)
