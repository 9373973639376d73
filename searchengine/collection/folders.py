"""Walks a folder for photos and the sidecars that belong to them. No file is opened."""

import os
import re
import stat
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from searchengine.collection import formats
from searchengine.collection.exclusions import Exclusions
from searchengine.collection.paths import ancestors, location
from searchengine.collection.sidecars import FoundFile, group_files
from searchengine.collection.stamps import stamp_of

# Thumbnails, previews and deleted files that drives and photo programs keep among the photos.
_CLUTTER = re.compile(
    rb"@eaDir|@Recycle|@Recently-Snapshot|@__thumb|#recycle|#snapshot|\$RECYCLE\.BIN|RECYCLER"
    rb"|System Volume Information|Network Trash Folder|lost\+found|__MACOSX|CaptureOne"
    rb"|.*\.(lrdata|lrcat-data)",
    re.IGNORECASE,
)
# Apple's libraries hold the photos in one folder, and several previews of each in the others.
_LIBRARY_PREVIEWS = re.compile(rb".*\.(photos|photo|ap)library/(?!originals$|Masters$).*")


_SIDECARS = (b"xmp", b"json")
_NAME_SURROGATE = 0x20000000
"""The bit by which Windows marks an entry that stands for another."""

_Entry = os.DirEntry[bytes]


@dataclass
class Scan:
    exclusions: Exclusions
    files: list[FoundFile] = field(default_factory=list)
    unsupported: list[bytes] = field(default_factory=list)  # pictures of a type that is not read
    unreadable: list[tuple[bytes, str]] = field(default_factory=list)  # folder, reason
    needs_extra: dict[str, int] = field(default_factory=dict)  # extra: files waiting for it
    excluded_by: str | None = None  # the pattern that leaves out the whole of it


def scan(
    root: bytes,
    exclude: Sequence[str] = (),
    leave_out: Sequence[bytes] = (),
    other_roots: Sequence[bytes] = (),
) -> Scan:
    """Every photo under `root`, in order of path.

    `exclude` holds shell patterns for a name or a path; `leave_out` holds whole folders.
    """
    root = os.path.abspath(root)
    found = Scan(Exclusions(exclude, [root, *other_roots]))
    covering = found.exclusions.covering
    found.excluded_by = covering(root) or covering(os.path.realpath(root))
    walk = _Walk(root, found, leave_out)
    while walk.waiting and not found.excluded_by:
        walk.visit(walk.waiting.popleft())
    found.files.sort()
    return found


class _Walk:
    def __init__(self, root: bytes, found: Scan, leave_out: Sequence[bytes]) -> None:
        self.root, self.found = root, found
        self.waiting = deque([b""])
        # A link to a folder above the root would otherwise bring in the whole drive.
        above = [*ancestors(root), *ancestors(os.path.realpath(root))]
        self.seen = {_identity(folder) for folder in [*leave_out, *above] if os.path.isdir(folder)}

    def visit(self, folder: bytes) -> None:
        path = location(self.root, folder)
        try:
            identity = _identity(path)
            if folder and identity in self.seen:
                return
            self.seen.add(identity)
            with os.scandir(path) as listing:
                entries = [entry for entry in listing if not entry.name.startswith(b".")]
            entries = sorted(self._included(path, entries), key=lambda entry: entry.name)
            stamps = self._sort_entries(folder, entries)
        except OSError as error:
            self.found.unreadable.append((folder.rstrip(b"/"), error.strerror or str(error)))
            return
        for file in group_files(folder, stamps):
            if extra := formats.missing_extra(formats.extension(file.relative)):
                self.found.needs_extra[extra] = self.found.needs_extra.get(extra, 0) + 1
            else:
                self.found.files.append(file)
        self.found.unsupported += [folder + name for name in _unsupported(entries)]

    def _included(self, path: bytes, entries: list[_Entry]) -> list[_Entry]:
        """A link is no way round an exclusion: what it leads to must not be excluded either."""
        if not (exclusions := self.found.exclusions):
            return entries
        real = os.path.realpath(path)

        def is_excluded(entry: _Entry) -> bool:
            return bool(
                exclusions.matching(entry.path)
                or (real != path and exclusions.matching(os.path.join(real, entry.name)))
                or (_is_link(entry) and exclusions.covering(os.path.realpath(entry.path)))
            )

        return [entry for entry in entries if not is_excluded(entry)]

    def _sort_entries(self, folder: bytes, entries: list[_Entry]) -> dict[bytes, str]:
        """Queues the subfolders, and stamps the photos and sidecars."""
        stamps = {}
        for entry in entries:
            name = entry.name
            suffix = formats.extension(name)
            wanted = suffix in formats.PHOTOS or suffix in _SIDECARS
            is_link = _is_link(entry)
            if not (wanted or is_link or entry.is_dir()):
                continue
            try:
                status = entry.stat()
            except OSError as error:
                if not (is_link or isinstance(error, FileNotFoundError)):
                    raise
                if is_link and not wanted:  # perhaps to a drive that is not mounted
                    self.found.unreadable.append((folder + name, "The link leads nowhere"))
                continue
            if stat.S_ISDIR(status.st_mode) and not _is_clutter(entry.path):
                # Links wait until last, so that a folder is known by its real name.
                (self.waiting.append if is_link else self.waiting.appendleft)(folder + name + b"/")
            elif wanted and stat.S_ISREG(status.st_mode):
                stamps[name] = stamp_of(entry.path, status)
        return stamps


def _unsupported(entries: list[_Entry]) -> list[bytes]:
    """Leaves out those that have been exported: a readable photo of the same name lies beside."""
    named = [(entry, *entry.name.lower().rpartition(b".")[::2]) for entry in entries]
    readable = {stem for _, stem, suffix in named if suffix in formats.PHOTOS}
    return [
        entry.name
        for entry, stem, suffix in named
        if suffix in formats.UNSUPPORTED and stem and stem not in readable and entry.is_file()
    ]


def _is_link(entry: _Entry) -> bool:
    """A junction of Windows counts too."""
    if os.name != "nt":
        return entry.is_symlink()
    return bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) & _NAME_SURROGATE)


def _is_clutter(folder: bytes) -> bool:
    parent, name = os.path.split(folder)
    inner = os.path.basename(parent) + b"/" + name
    return bool(_CLUTTER.fullmatch(name) or _LIBRARY_PREVIEWS.fullmatch(inner))


def _identity(folder: bytes) -> tuple[int, int] | bytes:
    status = os.stat(folder)
    # Some network drives number every folder 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)
