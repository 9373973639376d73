"""Compares the folders with what the index knows of them, without opening a photo."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from searchengine.collection.folders import Scan, display, scan
from searchengine.collection.sidecars import FoundFile
from searchengine.errors import SearchEngineError
from searchengine.store.layout import IndexFolder
from searchengine.store.work import Work


class Pending(NamedTuple):
    """A file to be read."""

    folder_id: int
    root: bytes
    found: FoundFile
    image_id: int | None
    """Its id, if the index already has a file at this path."""
    is_unchanged: bool = False
    """It is read again for the index's sake, after an upgrade, say."""

    @property
    def location(self) -> bytes:
        return os.path.join(self.root, self.found.relative)


class Absent(NamedTuple):
    """A file in the index that the scan did not meet."""

    image_id: int
    relative: bytes
    away: bool
    """It is probably on a drive that will come back, so it stays."""


@dataclass
class Changes:
    pending: list[Pending] = field(default_factory=list)
    absent: list[Absent] = field(default_factory=list)
    needs_extra: Counter[str] = field(default_factory=Counter)
    out_of_reach: dict[str, list[int]] = field(default_factory=dict)
    """Why some images could not be seen, and their ids."""
    unreadable: list[str] = field(default_factory=list)


def scan_folders(
    roots: Sequence[bytes], new_roots: Sequence[bytes], exclude: Sequence[str], index: IndexFolder
) -> dict[bytes, Scan]:
    """A file belongs to the innermost folder that was named. A new folder must hold a photo."""
    for root in new_roots:
        if not os.path.isdir(root):
            problem = "is not a folder" if os.path.exists(root) else "does not exist"
            raise SearchEngineError(f"{display(root)} {problem}; name a folder of photos.")
    everywhere = list(dict.fromkeys([*roots, *new_roots]))
    ours = [os.fsencode(index.path)]
    scans = {
        root: scan(root, exclude, ours + [other for other in everywhere if is_inside(other, root)])
        for root in everywhere
    }
    for root in new_roots:
        if not scans[root].files and not any(is_inside(other, root) for other in everywhere):
            raise SearchEngineError(_why_empty(root, scans[root]))
    return scans


def scanned_files(scans: dict[bytes, Scan]) -> list[tuple[bytes, bytes]]:
    return [(root, file.relative) for root, found in scans.items() for file in found.files]


def is_inside(path: bytes, folder: bytes) -> bool:
    return path != folder and path.startswith(os.path.join(folder, b""))


def _why_empty(root: bytes, found: Scan) -> str:
    if found.unreadable:
        return f"{display(root)} cannot be read: {found.unreadable[0][1]}."
    if found.needs_extra:
        return " ".join(extras_advice(found.needs_extra))
    return f"{display(root)} holds no photos."


def extras_advice(needs_extra: dict[str, int]) -> list[str]:
    return [
        f"{count:,} {extra.upper()} files were left out; install the `{extra}` extra to read them."
        for extra, count in needs_extra.items()
    ]


def find_changes(work: Work, scans: dict[bytes, Scan], analysis: str) -> Changes:
    changes = Changes()
    for folder_id, root in work.execute(
        "SELECT folder_id, path FROM folders ORDER BY 1"
    ).fetchall():
        if root in scans:
            holds_others = any(is_inside(other, root) for other in scans)
            _compare(work, analysis, folder_id, root, scans[root], holds_others, changes)
    return changes


def _compare(
    work: Work,
    analysis: str,
    folder_id: int,
    root: bytes,
    found: Scan,
    holds_others: bool,
    changes: Changes,
) -> None:
    # A file that lacks this analysis, or whose sidecar failed, has no stamp and is read again.
    listed = work.execute(
        "SELECT relative, image_id, "
        "CASE WHEN picture_id IS NOT NULL AND warning IS NULL THEN stamp END, mounted, "
        "stamp = '' "
        "FROM files LEFT JOIN (FROM pictures WHERE analysis = ?) USING (picture_key, orientation) "
        "WHERE folder_id = ?",
        [analysis, folder_id],
    )
    known = {row[0]: row for row in listed.fetchall()}
    skipped = dict(
        work.execute(
            "SELECT relative, stamp FROM skipped WHERE folder_id = ?", [folder_id]
        ).fetchall()
    )
    for file in found.files:
        _, image_id, stamp, _, unstamped = known.pop(file.relative, (None, None, None, None, False))
        if skipped.pop(file.relative, stamp) != str(file.stamp):
            changes.pending.append(Pending(folder_id, root, file, image_id, unstamped))
    if skipped:
        with work.change():
            forget_skipped(work, [(folder_id, relative) for relative in skipped])

    changes.needs_extra.update(found.needs_extra)
    closed = {os.path.join(root, inner).rstrip(b"/"): why for inner, why in found.unreadable}
    changes.unreadable += [
        f"{display(path)} cannot be read: {why}." for path, why in closed.items() if path != root
    ]
    if not found.files and not (holds_others and os.path.isdir(root)):
        closed.setdefault(root, "it holds no photos now")
    for relative, image_id, _, mounted, _ in known.values():
        reason = _why_away(root, relative, mounted, closed)
        changes.absent.append(Absent(image_id, relative, away=reason is not None))
        if reason:
            changes.out_of_reach.setdefault(reason, []).append(image_id)


def _why_away(root: bytes, relative: bytes, mounted: bool, closed: dict[bytes, str]) -> str | None:
    location = os.path.join(root, relative)
    for path, why in closed.items():
        if is_inside(location, path):
            return f"{display(path)} is out of reach ({why})"
    if mounted and not is_mounted(root, os.path.dirname(location)):
        return f"A drive under {display(root)} is not mounted"
    return None


def is_mounted(root: bytes, folder: bytes) -> bool:
    """Whether what exists of `folder` lies on another drive than `root`."""
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    return os.path.exists(root) and os.stat(folder).st_dev != os.stat(root).st_dev


def forget_skipped(work: Work, files: Sequence[tuple[int, bytes]]) -> None:
    work.execute(
        "DELETE FROM skipped WHERE (folder_id, relative) IN (SELECT unnest(?), unnest(?))",
        [[folder_id for folder_id, _ in files], [relative for _, relative in files]],
    )
