"""The copy of the corrections log that lies outside the index, as JSON lines.

It is named after the index's id, so it follows an index that is moved, and a copy has its own.
"""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from searchengine.atomic import replacing
from searchengine.store.entries import Correction, as_lines, from_line
from searchengine.store.layout import IndexFolder, data_folder


def backup_path(folder: IndexFolder, suffix: str = ".jsonl") -> Path:
    return data_folder() / "corrections" / f"{folder.id}{suffix}"


def first_format_backup(folder: IndexFolder) -> Path:
    """Before indexes had ids, a backup was named after the index's place."""
    place = hashlib.sha256(os.fsencode(folder.path)).hexdigest()[:12]
    return data_folder() / "corrections" / f"{folder.path.name}-{place}.jsonl"


def read_backup(path: Path) -> list[Correction]:
    """Every entry that can be read: a crash or a failing disk may have spoiled a line."""
    entries = []
    for line in _content(path).splitlines():
        with suppress(ValueError):
            entries.append(from_line(line))
    return entries


class Backup:
    def __init__(self, folder: IndexFolder) -> None:
        self._folder = folder
        self.note = folder.corrections.with_suffix(".backup")
        """In the index folder. It names the backup, and so shows that there should be a log."""

    @property
    def path(self) -> Path:
        """A copy of an index relies on the original's backup until it is first corrected."""
        own = backup_path(self._folder)
        noted = own.parent / Path(_content(self.note).decode(errors="replace")).name
        return noted if not own.exists() and os.path.isfile(noted) else own

    def entries(self) -> list[Correction]:
        """Those that this index wrote, and none of the original's if it is a copy."""
        return read_backup(backup_path(self._folder))

    def of_earlier_indexes(self) -> list[Path]:
        """The backups of other indexes that were last corrected in this folder, oldest first."""
        own, here = backup_path(self._folder), os.fsencode(self._folder.path)
        places = [place for place in own.parent.glob("*.place") if _content(place) == here]
        found = {first_format_backup(self._folder), *(p.with_suffix(".jsonl") for p in places)}
        return sorted(
            (path for path in found - {own} if path.exists() and path.stat().st_size),
            key=os.path.getmtime,
        )

    def extend(
        self,
        last: Correction | None,
        added: Sequence[Correction],
        whole_log: Callable[[], list[Correction]],
    ) -> None:
        """`last` is the log's entry before those `added`. Writers must take turns."""
        own = backup_path(self._folder)
        if last and _ends_with(own, as_lines([last]).encode()):
            _append(own, as_lines(added).encode())
            self._leave_notes(own)
        else:
            self.rewrite(whole_log())

    def rewrite(self, log: list[Correction]) -> None:
        """Write the whole log, after anything that only the backup has."""
        own, logged = backup_path(self._folder), {entry.identity for entry in log}
        own.parent.mkdir(parents=True, exist_ok=True)
        only_here = [entry for entry in read_backup(own) if entry.identity not in logged]
        with replacing(own) as draft:
            draft.write_bytes(as_lines(only_here + log).encode())
        self._leave_notes(own)

    def _leave_notes(self, own: Path) -> None:
        notes = {self.note: own.name, own.with_suffix(".place"): str(self._folder.path)}
        for path, text in notes.items():
            if _content(path) != os.fsencode(text):
                with replacing(path) as draft:
                    draft.write_bytes(os.fsencode(text))


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _ends_with(path: Path, line: bytes) -> bool:
    if not path.exists() or path.stat().st_size < len(line):
        return False
    with path.open("rb") as file:
        file.seek(-len(line), os.SEEK_END)
        return file.read() == line


def _append(path: Path, lines: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        size = file.tell()
        # A full disk takes part of a write; half a line would spoil the backup.
        if file.write(lines) != len(lines):
            file.truncate(size)
            raise OSError(f"no space left for {path}")
        os.fsync(file.fileno())
