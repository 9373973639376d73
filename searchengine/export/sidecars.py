"""Brings each photo's XMP sidecars up to date with its words. Photos are only ever read.

Lightroom looks for `x.xmp`, and only beside a RAW file. digiKam, darktable and Immich look for
`x.jpg.xmp`. A photo that has sidecars keeps to those; one without gets what its programs read.
"""

import errno
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from searchengine.atomic import replacing
from searchengine.collection import formats
from searchengine.collection.folders import display
from searchengine.collection.metadata.reading import sidecar_metadata
from searchengine.collection.metadata.xmp import MAX_PACKET_BYTES, NAMESPACES
from searchengine.collection.photos import keyword_paths
from searchengine.collection.sidecars import FoundFile, photos_in
from searchengine.errors import UnreadablePhotoError
from searchengine.export.packet import EMPTY, KeywordPath, Packet
from searchengine.progress import Progress
from searchengine.text.words import PREDICTED_BRANCH, marked_as_predicted, word_key

Action = Literal["create", "update", "delete"]


class PhotoWords(NamedTuple):
    location: bytes
    folder: bytes  # where its sidecars go
    confirmed: Sequence[str] = ()
    predicted: Sequence[str] = ()
    # An earlier export's words stay if they are still among these, and go if not.
    still_keywords: Sequence[str] = ()
    still_predicted: Sequence[str] = ()
    rejected: Sequence[str] = ()


class Change(NamedTuple):
    action: Action
    path: str
    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass
class SidecarReport:
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each names a file that was left alone
    unseen_by_lightroom: int = 0  # photos with new words in a sidecar that Lightroom ignores


def update_sidecars(
    photos: Iterable[PhotoWords], dry_run: bool, progress: Progress
) -> SidecarReport:
    """Give the photos folder by folder, so that each folder is listed once."""
    report = SidecarReport()
    listing = lru_cache(maxsize=1)(_Folder)
    for photo in photos:
        parent, name = os.path.split(photo.location)
        if found := listing(parent).photos.get(name):
            _update_photo(photo, found, listing(parent).sidecar_names(found), dry_run, report)
        elif photo.confirmed or photo.predicted:
            report.problems.append(f"{display(photo.location)}: the photo is not there now.")
        progress.advance()
    return report


def take_back(folders: Iterable[bytes], dry_run: bool, progress: Progress) -> SidecarReport:
    """Removes what any export added to the sidecars in these folders."""
    report = SidecarReport()
    for folder in folders:
        with _noting_problems(folder, report):
            names = sorted(name for name in os.listdir(folder) if not name.startswith(b"."))
            for path in (os.path.join(folder, n) for n in names if formats.extension(n) == b"xmp"):
                with _noting_problems(path, report):
                    if _was_exported_to(old := _read(path)):
                        report.changes += _Edit(path, old).finish(dry_run)
        progress.advance()
    return report


class _Folder:
    def __init__(self, path: bytes) -> None:
        self.photos = photos_in(path)
        self._users = Counter(name for photo in self.photos.values() for name in photo.sidecars)
        self._raws = Counter(
            _short_name(photo).lower() for photo in self.photos.values() if _raw_suffixes(photo)
        )

    def sidecar_names(self, photo: FoundFile) -> list[bytes]:
        # Words written to a sidecar that x.jpg and x.png share would land on both.
        if own := [name for name in photo.sidecars if self._users[name] == 1]:
            return own
        names = [photo.relative + b".xmp"]
        if _takes_adobe_sidecar(photo) and self._raws[_short_name(photo).lower()] == 1:
            names.append(_short_name(photo))
        return names


def _update_photo(
    photo: PhotoWords, found: FoundFile, names: list[bytes], dry_run: bool, report: SidecarReport
) -> None:
    parent = os.path.dirname(photo.location)
    others = found._replace(sidecars=tuple(name for name in found.sidecars if name not in names))
    changes: list[Change] = []
    for name in names:
        path = os.path.join(photo.folder, name)
        with _noting_problems(path, report):
            old = _read(path)
            if photo.confirmed or photo.predicted or _was_exported_to(old):
                # In another folder a new sidecar starts as a copy of the one beside the photo.
                edit = _Edit(path, old, start=old or _read(os.path.join(parent, name)))
                edit.give(photo, partial(keyword_paths, parent, others))
                changes += edit.finish(dry_run)
    report.changes += changes
    if any(change.added for change in changes):
        is_seen = _takes_adobe_sidecar(found) and _short_name(found).lower() in map(
            bytes.lower, names
        )
        report.unseen_by_lightroom += not is_seen


class _Edit:
    """One sidecar: first put back as it was before any export, then given its words afresh."""

    def __init__(self, path: bytes, old: bytes | None, start: bytes | None = None) -> None:
        self._path = path
        self._packet = packet = Packet(old or start or EMPTY)
        self._old_digest = None if old is None else packet.digest()
        self._before = [*packet.added_words, *packet.predictions] if old else []
        self._after: list[str] = []
        first_digest = packet.take_back()
        self._first_digest = packet.digest() if old is None else first_digest

    def give(self, photo: PhotoWords, photo_paths: Callable[[], list[KeywordPath]]) -> None:
        packet = self._packet
        own = list(sidecar_metadata(bytes(packet)).paths)
        if not packet.has_keywords:  # or the sidecar would hide those inside the photo
            rejected = set(map(word_key, photo.rejected))
            own += [path for path in photo_paths() if word_key(path[-1]) not in rejected]
        known = {word_key(path[-1]) for path in own}
        words = self._chosen(photo.confirmed, photo.still_keywords, known)
        marked = [
            [marked_as_predicted(word) for word in group if word_key(word) not in known]
            for group in (photo.predicted, photo.still_predicted)
        ]
        predictions = self._chosen(marked[0], marked[1], known)
        self._after = [*words, *predictions]
        if self._after:
            packet.add(words, [(PREDICTED_BRANCH, word) for word in predictions], own)
            if self._first_digest:
                packet.mark_as_new(self._first_digest)

    def _chosen(self, new: Sequence[str], may_stay: Sequence[str], known: set[str]) -> list[str]:
        staying = set(map(word_key, may_stay))
        words = [*new, *(word for word in self._before if word_key(word) in staying)]
        by_key = {word_key(word): word for word in words}
        return sorted(word for key, word in by_key.items() if key not in known)

    def finish(self, dry_run: bool) -> list[Change]:
        """Writes the result, unless it says the same as the file does."""
        digest = self._packet.digest()
        is_needless = digest == self._first_digest
        if digest == self._old_digest or (is_needless and self._old_digest is None):
            return []
        action: Action = "delete" if is_needless else "update" if self._old_digest else "create"
        path = Path(os.fsdecode(self._path))
        if action != "create" and not path.stat().st_mode & stat.S_IWUSR:
            raise PermissionError(errno.EACCES, "it is read-only")
        if not dry_run and is_needless:
            path.unlink()
        elif not dry_run:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(bytes(self._packet))
        added = tuple(word for word in self._after if word not in self._before)
        removed = tuple(word for word in self._before if word not in self._after)
        return [Change(action, display(self._path), added, removed)]


@contextmanager
def _noting_problems(path: bytes, report: SidecarReport) -> Iterator[None]:
    try:
        yield
    except UnreadablePhotoError as error:
        report.problems.append(f"{display(path)}: its photo was not read. {error}")
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        report.problems.append(f"{display(path)}: {reason}.")


def _read(path: bytes) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(MAX_PACKET_BYTES + 1)
    except FileNotFoundError:
        return None


def _was_exported_to(content: bytes | None) -> bool:
    marks = (NAMESPACES["searchengine"], PREDICTED_BRANCH)
    return content is not None and any(mark.encode() in content for mark in marks)


def _raw_suffixes(photo: FoundFile) -> frozenset[bytes]:
    return formats.RAW.intersection(map(formats.extension, [photo.relative, *photo.companions]))


def _takes_adobe_sidecar(photo: FoundFile) -> bool:
    return bool(_raw_suffixes(photo) - {b"dng"})  # Lightroom keeps a DNG's keywords inside it


def _short_name(photo: FoundFile) -> bytes:
    return photo.relative.rpartition(b".")[0] + b".xmp"
