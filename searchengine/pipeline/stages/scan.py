"""Compares the folders with what the index knows of them, without opening a photo."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, NamedTuple

from searchengine.collection import formats, paths
from searchengine.collection.folders import Scan, scan
from searchengine.collection.paths import ancestors, display, is_inside
from searchengine.collection.sidecars import FoundFile
from searchengine.errors import SearchEngineError
from searchengine.store.layout import IndexFolder
from searchengine.store.work import Work

Absence = Literal["deleted", "excluded", "folder gone", "folder empty", "away"]
"""A file that is away is probably on a drive that will come back, so it stays in the index."""


class Pending(NamedTuple):
    """A file to be read."""

    folder_id: int
    root: bytes
    found: FoundFile
    image_id: int | None
    """That of the file which the index has at this path, if it has one."""
    is_unchanged: bool = False
    """It is read again for the index's sake: after an upgrade, say."""

    @property
    def location(self) -> bytes:
        return paths.location(self.root, self.found.relative)


class Absent(NamedTuple):
    """A file in the index that the scan did not meet."""

    image_id: int
    relative: bytes
    why: Absence
    remark: str = ""
    """What to tell the user, who may not have meant it."""


@dataclass
class Changes:
    pending: list[Pending] = field(default_factory=list)
    absent: list[Absent] = field(default_factory=list)
    needs_extra: Counter[str] = field(default_factory=Counter)
    unreadable: list[str] = field(default_factory=list)

    def files_to_read(self) -> Iterator[tuple[bytes, bytes]]:
        """Each as its folder and its path within that."""
        return ((file.root, file.found.relative) for file in self.pending)


def scan_folders(
    roots: Sequence[bytes], new_roots: Sequence[bytes], exclude: Sequence[str], index: IndexFolder
) -> dict[bytes, Scan]:
    """A file belongs to the innermost folder that was named. A new folder must hold a photo."""
    for root in new_roots:
        if not os.path.isdir(root):
            problem = "is not a folder" if os.path.exists(root) else "does not exist"
            raise SearchEngineError(f"{display(root)} {problem}; name a folder of photos.")
    everywhere = list(dict.fromkeys([*roots, *new_roots]))
    inner = {root: [other for other in everywhere if is_inside(other, root)] for root in everywhere}
    scans = {
        root: scan(root, exclude, [os.fsencode(index.path), *inner[root]], everywhere)
        for root in everywhere
    }
    if scans and all(found.excluded_by for found in scans.values()):
        raise SearchEngineError(
            f"The exclusion {scans[everywhere[0]].excluded_by} leaves out all of "
            f"{display(everywhere[0])}, so there would be nothing to index."
        )
    for root in new_roots:
        if not (scans[root].files or scans[root].excluded_by or inner[root]):
            raise SearchEngineError(_why_empty(root, scans[root]))
    return scans


def scanned_files(scans: dict[bytes, Scan]) -> list[tuple[bytes, bytes]]:
    return [(root, file.relative) for root, found in scans.items() for file in found.files]


def _why_empty(root: bytes, found: Scan) -> str:
    if found.unreadable:
        return f"{display(root)} cannot be read: {found.unreadable[0][1]}."
    if found.needs_extra:
        return " ".join(extras_advice(found.needs_extra))
    if found.unsupported:
        return f"{display(root)} holds no readable photos: {_advice_on(found.unsupported[0])}"
    return f"{display(root)} holds no photos{' but those excluded' * bool(found.exclusions.used)}."


def extras_advice(needs_extra: dict[str, int]) -> list[str]:
    return [
        f"{count:,} {extra.upper()} files were left out; install the `{extra}` extra to read them."
        for extra, count in needs_extra.items()
    ]


def _advice_on(unsupported: bytes) -> str:
    kind = display(formats.extension(unsupported)).upper()
    return f"{kind} files cannot be read; export a TIFF or JPEG."


def find_changes(work: Work, scans: dict[bytes, Scan], analysis: str) -> Changes:
    changes = Changes()
    folders = work.execute("SELECT folder_id, path FROM folders ORDER BY 1").fetchall()
    for folder_id, root in folders:
        found = scans[root]
        missing = _compare(work, analysis, folder_id, root, found, changes.pending)
        inner = [other for other in scans if is_inside(other, root) and scans[other].files]
        absences = _Absences(root, found, inner)
        changes.absent += [absences.explain(*file) for file in missing]
        changes.needs_extra.update(found.needs_extra)
        changes.unreadable += [
            f"{display(paths.location(root, folder))} cannot be read: {why}."
            for folder, why in found.unreadable
            if folder
        ]
    return changes


def _compare(
    work: Work, analysis: str, folder_id: int, root: bytes, found: Scan, pending: list[Pending]
) -> list[tuple[int, bytes, bool]]:
    """Adds to `pending`, and gives the id, path and `mounted` of the files that were not found."""
    # A file that lacks this analysis, or whose sidecar failed, is read again whatever its stamp.
    listed = work.execute(
        "SELECT image_id, relative, mounted, stamp, picture_id IS NOT NULL AND warning IS NULL "
        "FROM files LEFT JOIN (FROM pictures WHERE analysis = ?) USING (picture_key, orientation) "
        "WHERE folder_id = ?",
        [analysis, folder_id],
    )
    known = {row[1]: row for row in listed.fetchall()}
    listed = work.execute("SELECT relative, stamp FROM skipped WHERE folder_id = ?", [folder_id])
    skipped = dict(listed.fetchall())
    for file in found.files:
        image_id, _, _, stamp, is_whole = known.pop(file.relative, (None,) * 5)
        if skipped.pop(file.relative, stamp if is_whole else None) != file.stamp:
            pending.append(Pending(folder_id, root, file, image_id, is_unchanged=stamp == ""))
    if skipped.keys() != set(found.unsupported):
        with work.change():
            forget_skipped(work, [(folder_id, relative) for relative in skipped])
            shown = {name: display(paths.location(root, name)) for name in found.unsupported}
            rows = ((folder_id, name, shown[name], _advice_on(name), None) for name in shown)
            work.append("skipped", rows)
    return [row[:3] for row in known.values()]


class _Absences:
    """Why the scan of one folder did not meet a file."""

    def __init__(self, root: bytes, found: Scan, inner_roots: list[bytes]) -> None:
        self._root, self._found, self._inner_roots = root, found, inner_roots
        self._closed = {paths.location(root, folder): why for folder, why in found.unreadable}
        # If an exclusion has matched something there, the drive is not away.
        if not (found.files or inner_roots or (found.exclusions.used and _holds_anything(root))):
            self._closed.setdefault(root, "it holds no photos now")
        self._of_folder = cache(self._explain_folder)

    def explain(self, image_id: int, relative: bytes, mounted: bool) -> Absent:
        path, covering = paths.location(self._root, relative), self._found.exclusions.covering
        if self._found.exclusions and (covering(path) or covering(os.path.realpath(path))):
            return Absent(image_id, relative, "excluded")
        return Absent(image_id, relative, *self._of_folder(os.path.dirname(path), mounted))

    def _explain_folder(self, folder: bytes, mounted: bool) -> tuple[Absence, str]:
        lineage = [folder, *ancestors(folder)]
        if closed := next((each for each in lineage if each in self._closed), None):
            return "away", f"{display(closed)} is out of reach ({self._closed[closed]})"
        if mounted and not is_mounted(self._root, folder):
            return "away", f"A drive under {display(self._root)} is not mounted"
        bare = [each for each in lineage if each not in self._with_photos]
        if not bare:
            return "deleted", ""
        if os.path.isdir(bare[-1]):
            return "folder empty", f"{display(bare[-1])} holds no photos now"
        return "folder gone", ""

    @cached_property
    def _with_photos(self) -> set[bytes]:
        direct = {file.relative.rpartition(b"/")[0] for file in self._found.files}
        folders = {paths.location(self._root, each) for each in {b"", *direct}}
        folders |= set(self._inner_roots)
        return folders | {above for folder in folders for above in ancestors(folder)}


def _holds_anything(folder: bytes) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.R_OK) and bool(os.listdir(folder))


def is_mounted(root: bytes, folder: bytes) -> bool:
    """Whether what exists of `folder` lies on another drive than `root`."""
    existing = next(filter(os.path.exists, [folder, *ancestors(folder)]), None)
    if existing is None or not os.path.exists(root):
        return False
    return os.stat(existing).st_dev != os.stat(root).st_dev


def forget_skipped(work: Work, files: Sequence[tuple[int, bytes]]) -> None:
    work.execute(
        "DELETE FROM skipped WHERE (folder_id, relative) IN (SELECT unnest(?), unnest(?))",
        [[folder_id for folder_id, _ in files], [relative for _, relative in files]],
    )
