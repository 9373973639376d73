"""Brings each photo's XMP sidecars up to date with its words. Photos are only ever read.

Lightroom looks for `x.xmp`, and only beside a RAW file. digiKam, darktable and Immich look for
`x.jpg.xmp`. A photo that has sidecars keeps to those; one without gets what its programs read.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial

from searchengine.collection import formats
from searchengine.collection.metadata.additions import was_exported_to
from searchengine.collection.paths import display
from searchengine.collection.photos import all_metadata
from searchengine.collection.sidecars import FoundFile, photos_in
from searchengine.errors import UnreadablePhotoError
from searchengine.export.editing import (
    Change,
    ChangedMeanwhileError,
    Edit,
    PhotoWords,
    read_sidecar,
)
from searchengine.progress import Progress

_ATTEMPTS = 3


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
                    edit = partial(_take_back_from, path, dry_run)
                    report.changes += _despite_other_programs(edit)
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
    metadata = cache(partial(all_metadata, parent, others))

    def update(name: bytes) -> list[Change]:
        path, beside = os.path.join(photo.folder, name), os.path.join(parent, name)
        old = read_sidecar(path)
        if not (photo.confirmed or photo.predicted or (old and was_exported_to(old))):
            return []
        edit = Edit(path, old)
        if os.path.realpath(photo.folder) != os.path.realpath(parent):
            edit.mirror(read_sidecar(beside))
        edit.give(photo, metadata, is_for_lightroom=name.lower() == _short_name(found).lower())
        return edit.finish(dry_run)

    changes: list[Change] = []
    for name in names:
        with _noting_problems(os.path.join(photo.folder, name), report):
            changes += _despite_other_programs(partial(update, name))
    report.changes += changes
    if any(change.added for change in changes):
        is_seen = _takes_adobe_sidecar(found) and _short_name(found).lower() in map(
            bytes.lower, names
        )
        report.unseen_by_lightroom += not is_seen


def _take_back_from(path: bytes, dry_run: bool) -> list[Change]:
    old = read_sidecar(path)
    return Edit(path, old).finish(dry_run) if old and was_exported_to(old) else []


def _despite_other_programs(edit: Callable[[], list[Change]]) -> list[Change]:
    """Starts again from what another program has saved meanwhile."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(ChangedMeanwhileError):
            return edit()
    return edit()


@contextmanager
def _noting_problems(path: bytes, report: SidecarReport) -> Iterator[None]:
    try:
        yield
    except UnreadablePhotoError as error:
        report.problems.append(f"{display(path)}: its photo was not read. {error}")
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        report.problems.append(f"{display(path)}: {reason}.")


def _raw_suffixes(photo: FoundFile) -> frozenset[bytes]:
    return formats.RAW.intersection(map(formats.extension, [photo.relative, *photo.companions]))


def _takes_adobe_sidecar(photo: FoundFile) -> bool:
    return bool(_raw_suffixes(photo) - {b"dng"})  # Lightroom keeps a DNG's keywords inside it


def _short_name(photo: FoundFile) -> bytes:
    return photo.relative.rpartition(b".")[0] + b".xmp"
