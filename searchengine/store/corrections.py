"""What people said: the one thing in an index that cannot be recomputed.

Corrections, done marks, thesaurus rules and selections form one log that only grows. Undoing is an
entry too, which makes merging two logs a union. Where two entries disagree, the later one holds.
"""

import json
import re
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from searchengine.errors import SearchEngineError
from searchengine.store.entries import (
    CORRECTING_ACTIONS,
    Action,
    Correction,
    Retouched,
    as_lines,
    from_lines,
    timestamp,
)
from searchengine.store.layout import IndexFolder
from searchengine.store.log_file import LogFile, Transaction, not_after_now

_AMONG = "IN (SELECT value FROM json_each(?))"
_IN_ORDER = "ORDER BY made_at, rowid"
_SHOWN_ACTIONS: tuple[Action, ...] = (*CORRECTING_ACTIONS, "undo", "retouch")
_LEARNED_ACTIONS = tuple(set(CORRECTING_ACTIONS) - {"distinct"})


class Retouch(NamedTuple):
    """A file whose picture was edited in place."""

    picture_key: str
    orientation: int
    path: str
    became: Retouched


class Changes(NamedTuple):
    """What brings a reader of the log from one version to another."""

    version: int
    is_whole: bool
    """The reader must forget what it had: `added` is all that is in force."""
    added: dict[int, Correction]
    """By each entry's place in the order of time. It includes the retouches."""
    undone: set[str]
    """Batches that the reader must drop."""


class CorrectionLog:
    def __init__(self, folder: IndexFolder) -> None:
        self.file = LogFile(folder)

    @property
    def backup(self) -> Path:
        return self.file.backup.path

    def record(
        self, entries: Sequence[Correction], author: str | None = None, batch: str | None = None
    ) -> str:
        """Keep the entries as one batch, and return its id. A `batch` is recorded only once."""
        if batch is not None and not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", batch):
            raise SearchEngineError("A batch's id is 1 to 64 letters, digits, - and _.")
        for entry in entries:
            entry.check()
        with self.file.writing() as log:
            earlier = log.entries("WHERE batch = ? LIMIT 1", batch)
            if earlier and earlier[0].author != author:
                raise SearchEngineError(f"The batch {batch} is somebody else's.")
            return earlier[0].batch if earlier else _add_batch(log, entries, author, batch)

    def record_retouches(self, retouches: Iterable[Retouch]) -> None:
        """Let the new pictures inherit all that was said of the old. It may be repeated."""
        query = "SELECT 1 FROM corrections WHERE picture_key = ? LIMIT 1"
        with self.file.reading() as log:
            heirs = {each.retouched.picture_key for each in log.entries("WHERE action = 'retouch'")}
            # A photo of which nothing was said must leave no trace in the log.
            entries = [
                Correction("retouch", None, msgspec.json.encode(became).decode(), key, shown, path)
                for key, shown, path, became in retouches
                if key in heirs or log.value(query, key)
            ]
        if entries:
            self.record(entries)

    def undo(self, batch: str | None = None, author: str | None = None, own: bool = False) -> str:
        """Take back a batch and return its id: by default the latest, or the author's `own`."""
        with self.file.writing() as log:
            if batch is None:
                found = _batches_in_force(log, author if own else None)[-1:]
            else:
                query = (
                    f"SELECT batch FROM corrections WHERE batch = ? AND +action {_AMONG} LIMIT 1"
                )
                known = log.value(query, batch, json.dumps([*CORRECTING_ACTIONS, "undo"]))
                found = [batch] if known and batch not in _undone(log) else []
            if not found:
                raise SearchEngineError("There is no such correction to undo.")
            _add_batch(log, [Correction("undo", value=found[0])], author)
        return found[0]

    def undo_all(self, whose: str, author: str | None = None) -> str:
        """Take back all of one person's work, in a batch that can itself be undone."""
        with self.file.writing() as log:
            if not (batches := _batches_in_force(log, whose)):
                raise SearchEngineError(f"{whose} has no corrections to undo.")
            return _add_batch(log, [Correction("undo", value=each) for each in batches], author)

    def author_of(self, batch: str) -> str | None:
        with self.file.reading() as log:
            found = log.entries("WHERE batch = ? LIMIT 1", batch)
        return found[0].author if found else None

    def version(self, actions: Sequence[Action] = _SHOWN_ACTIONS) -> int:
        """Rises with every entry of these actions; by default, with all that a search can see."""
        with self.file.reading() as log:
            return _version(log, actions)

    def in_force(self, actions: Sequence[Action] = CORRECTING_ACTIONS) -> list[Correction]:
        """Oldest first, without those that were undone."""
        with self.file.reading() as log:
            undone = _undone(log)
            found = log.entries(f"WHERE action {_AMONG} {_IN_ORDER}", json.dumps(actions))
        return [entry for entry in found if entry.batch not in undone]

    def changes_since(self, version: int) -> Changes:
        """Costs only the new entries, unless they alter the meaning of older ones."""
        with self.file.reading() as log:
            new = log.entries("WHERE rowid > ? ORDER BY rowid", version) if version else []
            is_whole = not version or not _only_extend(log, version, new)
            if is_whole:
                version, new = 0, log.entries(_IN_ORDER)
            undone = {str(entry.value) for entry in new if entry.action == "undo"}
            undone = _undone(log) if is_whole else undone
            added = {
                number: entry
                for number, entry in enumerate(new, version + 1)
                if entry.action in _SHOWN_ACTIONS
                and entry.action != "undo"
                and entry.batch not in undone
            }
            return Changes(version + len(new), is_whole, added, set() if is_whole else undone)

    def unlearned(self, learned_version: int) -> int:
        """How many entries came into force, or went out of it, since that version."""
        count = f"SELECT count(*) FROM corrections WHERE +action {_AMONG} AND "
        actions = json.dumps(_LEARNED_ACTIONS)
        with self.file.reading() as log:
            now, then = _undone(log), _undone(log, learned_version)
            added = log.value(
                count + f"rowid > ? AND batch NOT {_AMONG}",
                *(actions, learned_version, json.dumps(list(now))),
            )
            reversed_ = log.value(
                count + f"+rowid <= ? AND batch {_AMONG}",
                *(actions, learned_version, json.dumps(list(now ^ then))),
            )
        return int(added or 0) + int(reversed_ or 0)

    def export(self) -> str:
        """The whole log, as JSON lines."""
        with self.file.reading() as log:
            return as_lines(log.entries("ORDER BY rowid"))

    def merge(self, text: str | bytes) -> int:
        """Add what is missing from an export or a backup, and count what comes into force."""
        if isinstance(text, bytes):
            from searchengine.text.encoding import decode_text

            text = decode_text(text)[0]
        entries, restored = not_after_now(list(from_lines(text))), set()
        if self.file.is_damaged():
            self.file.restore()
            restored = {entry.identity for entry in entries}
        with self.file.writing() as log:
            added = restored | {entry.identity for entry in log.add(entries)}
        return sum(entry.identity in added for entry in self.in_force())


def _add_batch(
    log: Transaction, entries: Sequence[Correction], author: str | None, batch: str | None = None
) -> str:
    batch = batch or uuid.uuid4().hex
    # Even if the clock is set back, what is said now must overrule what was said before.
    made_at = max(timestamp(), log.value("SELECT max(made_at) FROM corrections") or "")
    log.add(
        [
            msgspec.structs.replace(entry, batch=batch, position=n, made_at=made_at, author=author)
            for n, entry in enumerate(entries)
        ]
    )
    return batch


def _version(log: Transaction, actions: Sequence[Action]) -> int:
    latest = "SELECT max(rowid) FROM corrections WHERE action = wanted.value"
    query = f"SELECT max(({latest})) FROM json_each(?) AS wanted"
    return int(log.value(query, json.dumps(actions)) or 0)


def _undone(log: Transaction, version: int = 2**62) -> set[str]:
    """The batches that stood undone at that version. An undo that was undone does not count."""
    undone: set[str] = set()
    for batch, target in log.rows(
        "SELECT batch, value FROM corrections WHERE action = 'undo' AND rowid <= ? "
        "ORDER BY made_at DESC, rowid DESC",
        version,
    ):
        if batch not in undone:
            undone.add(target)
    return undone


def _batches_in_force(log: Transaction, author: str | None) -> list[str]:
    """Oldest first: one author's, or everybody's."""
    undone = _undone(log)
    batches = log.rows(
        f"SELECT batch FROM corrections WHERE +action {_AMONG} AND (?2 IS NULL OR author = ?2) "
        "GROUP BY batch ORDER BY max(made_at), max(rowid)",
        *(json.dumps(CORRECTING_ACTIONS), author),
    )
    return [batch for (batch,) in batches if batch not in undone]


def _only_extend(log: Transaction, version: int, new: list[Correction]) -> bool:
    """Whether the entries after `version` can be applied on top of those up to it."""
    in_time = log.rows(
        "SELECT rowid FROM corrections ORDER BY made_at DESC, rowid DESC LIMIT ?", len(new)
    )
    if [rowid for (rowid,) in in_time] != list(range(version + len(new), version, -1)):
        return False
    targets = json.dumps([entry.value for entry in new if entry.action == "undo"])
    pictures = json.dumps(list({entry.picture_key for entry in new} - {None}))
    return not (
        log.value(f"SELECT 1 FROM corrections WHERE batch {_AMONG} AND +action = 'undo'", targets)
        or log.value(
            f"SELECT 1 FROM corrections WHERE picture_key {_AMONG} AND +action = 'retouch'",
            pictures,
        )
    )
