"""Walks a folder for photos and the sidecars that belong to them. No file is opened."""

import fnmatch
import os
import re
import stat
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from searchengine.collection import formats
from searchengine.collection.sidecars import FoundFile, group_files
from searchengine.text.words import word_key

# Thumbnails, previews and deleted files that drives and photo programs keep among the photos.
_CLUTTER = re.compile(
    rb"@eaDir|@Recycle|@Recently-Snapshot|@__thumb|#recycle|#snapshot|\$RECYCLE\.BIN|RECYCLER"
    rb"|System Volume Information|Network Trash Folder|lost\+found|__MACOSX|CaptureOne"
    rb"|.*\.(lrdata|lrcat-data)",
    re.IGNORECASE,
)
# Apple's libraries hold the photos in one folder, and several previews of each in the others.
_LIBRARY_PREVIEWS = re.compile(rb".*\.(photos|photo|ap)library/(?!originals$|Masters$).*")


@dataclass
class Scan:
    files: list[FoundFile] = field(default_factory=list)
    unreadable: list[tuple[bytes, str]] = field(default_factory=list)  # folder, reason
    needs_extra: dict[str, int] = field(default_factory=dict)  # extra: files waiting for it


def display(path: bytes) -> str:
    """The path as valid Unicode. Bytes that are not UTF-8 show as `\\xe9`."""
    return path.decode("utf-8", "backslashreplace")


def scan(root: bytes, exclude: Sequence[str] = (), leave_out: Sequence[bytes] = ()) -> Scan:
    """Every photo under `root`, in order of path.

    `exclude` holds shell patterns for a name or a path; `leave_out` holds whole folders.
    """
    walk = _Walk(root, exclude, leave_out)
    while walk.waiting:
        walk.visit(walk.waiting.popleft())
    walk.found.files.sort()
    return walk.found


class _Walk:
    def __init__(self, root: bytes, exclude: Sequence[str], leave_out: Sequence[bytes]) -> None:
        self.root = os.path.abspath(root)
        self.found = Scan()
        self.waiting = deque([b""])
        self.excluded = _compile_patterns(exclude)
        # A link to a folder above the root would otherwise bring in the whole drive.
        above = [p for root in (self.root, os.path.realpath(root)) for p in _ancestors(root)]
        self.seen = {_identity(folder) for folder in [*leave_out, *above] if os.path.isdir(folder)}

    def visit(self, folder: bytes) -> None:
        path = os.path.join(self.root, folder)
        try:
            identity = _identity(path)
            if folder and identity in self.seen:
                return
            self.seen.add(identity)
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            stamps = self._sort_entries(folder, entries)
        except OSError as error:
            self.found.unreadable.append((folder.rstrip(b"/"), error.strerror or str(error)))
            return
        for file in group_files(folder, stamps):
            if extra := formats.missing_extra(formats.extension(file.relative)):
                self.found.needs_extra[extra] = self.found.needs_extra.get(extra, 0) + 1
            else:
                self.found.files.append(file)

    def _sort_entries(self, folder: bytes, entries: list[os.DirEntry[bytes]]) -> dict[bytes, str]:
        """Queues the subfolders, and stamps the photos and sidecars."""
        stamps = {}
        for entry in entries:
            name = entry.name
            if name.startswith(b".") or (self.excluded and self._is_excluded(folder + name)):
                continue
            suffix = formats.extension(name)
            wanted = suffix in formats.PHOTOS or suffix == b"xmp"
            is_link = entry.is_symlink()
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
                # Photo programs can keep a file's size and modification time, but not its ctime.
                stamps[name] = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        return stamps

    def _is_excluded(self, relative: bytes) -> bool:
        path = word_key(display(os.path.join(self.root, relative)))
        inside = "/" + word_key(display(relative))
        return any(
            pattern.match(path if absolute else inside) for pattern, absolute in self.excluded
        )


def _compile_patterns(patterns: Sequence[str]) -> list[tuple[re.Pattern[str], bool]]:
    """Each pattern's expression, and whether it is for the absolute path."""
    compiled = []
    for pattern in patterns:
        text = word_key(os.path.expanduser(pattern)).replace("\\", "/").rstrip("/")
        absolute = os.path.isabs(text)
        text = text.removeprefix("./").removeprefix("**/").removeprefix("*/")
        # A name such as "Trip [2019]" is more often meant as it stands than as a set of letters.
        for form in {text, text.replace("[", "[[]")}:
            expression = fnmatch.translate(form if absolute else "*/" + form)
            compiled.append((re.compile(expression), absolute))
    return compiled


def _is_clutter(folder: bytes) -> bool:
    *_, parent, name = folder.split(os.sep.encode())
    return bool(_CLUTTER.fullmatch(name) or _LIBRARY_PREVIEWS.fullmatch(parent + b"/" + name))


def _ancestors(path: bytes) -> list[bytes]:
    parent = os.path.dirname(path)
    return [] if parent == path else [parent, *_ancestors(parent)]


def _identity(folder: bytes) -> tuple[int, int] | bytes:
    status = os.stat(folder)
    # Some network drives number every folder 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)
