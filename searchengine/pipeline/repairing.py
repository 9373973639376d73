"""`check`: finds damage, and rebuilds each file from the others, a backup or the photos."""

import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from searchengine.collection.photos import inspect_file
from searchengine.errors import UnreadablePhotoError
from searchengine.pipeline import erasure
from searchengine.pipeline.request import Request
from searchengine.pipeline.run import open_run
from searchengine.progress import Progress
from searchengine.store.accounts import Accounts
from searchengine.store.damage import Fault, bad_thumbnails, find_damage
from searchengine.store.database import wal_of
from searchengine.store.layout import IndexFolder, write_json
from searchengine.store.lock import indexer_lock
from searchengine.store.log_file import LogFile
from searchengine.store.manifest import read_manifest
from searchengine.store.vectors import intact_shape
from searchengine.store.work import Picture, Work, connect_work, explaining_write_errors
from searchengine.store.work_backup import restore_work
from searchengine.vision.settings import VisionSettings

_PATIENCE_SECONDS = 10
"""Outlasts a server's look for changes."""


@dataclass
class Report:
    """Each entry is a sentence."""

    damaged: list[str] = field(default_factory=list)
    """What is wrong now."""
    repaired: list[str] = field(default_factory=list)
    """What was wrong before the repair."""
    notes: list[str] = field(default_factory=list)


def check(folder: IndexFolder, progress: Progress, repair: bool = False) -> Report:
    report, tried = Report(), list[str]()
    faults = _find(folder, progress)
    # Some damage hides other damage.
    while repair and (new := [each.fault for each in faults if each.fault not in tried]):
        tried += new
        with suppress(Fault):
            _Repair(folder, {fault.path for fault in faults}, progress, report.notes).run()
        faults = _find(folder, progress)
    report.damaged = [f"{each.fault}." for each in faults]
    report.repaired = [f"{fault}." for fault in tried if f"{fault}." not in report.damaged]
    if not faults and not (log := LogFile(folder)).is_backed_up():
        if repair:
            log.repair()
        else:
            report.notes.append("The corrections' backup is incomplete; --repair writes it again.")
    return report


def _find(folder: IndexFolder, progress: Progress) -> list[Fault]:
    try:
        folder.require()
    except Fault as fault:
        return [fault]
    with explaining_write_errors(folder, "check"), indexer_lock(folder, _PATIENCE_SECONDS):
        return find_damage(folder, progress)


class _Repair:
    def __init__(
        self, folder: IndexFolder, damaged: set[Path], progress: Progress, notes: list[str]
    ) -> None:
        self._folder, self._damaged, self._progress, self._notes = folder, damaged, progress, notes

    def run(self) -> None:
        folder = self._folder
        self._progress.start("Repairing")
        with explaining_write_errors(folder, "repair"), indexer_lock(folder, _PATIENCE_SECONDS):
            if folder.stamp in self._damaged:
                return _restore_stamp(folder)
            self._restore_peoples_work()
            is_restored = folder.work not in self._damaged or self._restore_work()
            if self._lies_under(folder.published) or not is_restored:
                # In this order, an interrupted repair leaves an index that is only unfinished.
                folder.user_copy_state.unlink(missing_ok=True)
                folder.pointer.unlink(missing_ok=True)
        return self._rebuild() if is_restored else None

    def _lies_under(self, place: Path) -> bool:
        return any(path.is_relative_to(place) for path in self._damaged)

    def _restore_peoples_work(self) -> None:
        folder = self._folder
        if folder.corrections in self._damaged:
            (log := LogFile(folder)).repair()
            if not log.backup.path.exists():
                self._notes.append(
                    "The corrections had no backup on this machine; `searchengine corrections "
                    "import` takes one from elsewhere, or an export."
                )
        if folder.accounts in self._damaged and not Accounts(folder).restore():
            self._notes.append(
                f"The accounts have no backup; remove {folder.accounts} and add them again."
            )
        if folder.user_copy in self._damaged:
            aside = _set_aside(folder.user_copy)
            self._notes.append(
                f"Any tables that you had added to {folder.user_copy.name} are not in the new one"
                + (f"; the damaged file is now {aside}." if aside else ".")
            )

    def _restore_work(self) -> bool:
        folder, manifest = self._folder, None
        with suppress(Fault):
            manifest = read_manifest(folder)
        names = manifest.names if manifest else set()
        whole = {name for name in names if not self._lies_under(folder.published / name)}
        if manifest and manifest.catalog in whole and not folder.read_stamp().upgrading_from:
            restore_work(folder, manifest, whole)
            return True
        _set_aside(folder.work)
        self._notes.append(
            "Nothing is left from which to restore the list of folders and tables; name them again "
            "to `searchengine index`. Corrections are kept."
        )
        return False

    def _rebuild(self) -> None:
        folder = self._folder
        for path in self._damaged:
            if path.parent.parent.parent == folder.analyses:  # the text model's
                shutil.rmtree(path.parent, ignore_errors=True)
        with open_run(folder, self._progress, is_repair=True) as run:
            work = run.work
            if self._lies_under(folder.analyses):
                shapes = {
                    name: intact_shape(folder.vectors(name), work.shape(name))
                    for name in work.analyses()
                }
                run.settings = erasure.compact(work, run.settings, shapes)
            if run.settings.tokens:
                work.execute("UPDATE files SET stamp = ''")  # so that their rows are read again
            if folder.thumbnails in self._damaged:
                self._make_thumbnails(work)
            if not work.roots():
                run.finish("if due")
            elif self._lies_under(folder.analyses) or work.lacks(run.settings.analysis):
                self._notes += run.index(Request()).notes
            else:
                self._notes += run.finish("if due").notes

    def _make_thumbnails(self, work: Work) -> None:
        from searchengine.pipeline.workers import Failure, start_workers

        folder, places = self._folder, work.pictures_with_thumbnails()
        if folder.thumbnails.is_file():
            folder.thumbnails.unlink()
        bad, missed = bad_thumbnails(folder, places, Progress()), 0
        self._progress.start("Making thumbnails", len(bad))
        jobs = ((picture, (work.settings.vision, picture, places[picture])) for picture in bad)
        with start_workers(None, None, len(bad)) as workers:
            for picture, jpeg in workers.map(_thumbnail, jobs, chunk=8):
                if isinstance(jpeg, Failure):
                    missed += 1
                else:
                    folder.write_thumbnail(*picture, jpeg)
                self._progress.advance()
        if missed:
            self._notes.append(
                f"Some photos have changed or are out of reach ({missed:,}); plug their drive in, "
                "or run `searchengine index`, and repair again."
            )


def _thumbnail(vision: VisionSettings, picture: Picture, locations: list[bytes]) -> bytes:
    from searchengine.pipeline.tasks import thumbnail_of
    from searchengine.vision.analyser import decode_for

    key, orientation = picture
    for location in locations:
        with suppress(UnreadablePhotoError):
            if inspect_file(location).picture_key == key:
                return thumbnail_of(decode_for(vision, location, orientation))
    raise UnreadablePhotoError("it has changed or is out of reach")


def _restore_stamp(folder: IndexFolder) -> None:
    """work.duckdb knows the format and the id, and the corrections' backup is named by the id."""
    stamp = folder.new_stamp()
    with suppress(OSError, ValueError):
        backup = Path(LogFile(folder).backup.note.read_text())
        stamp = replace(stamp, id=uuid.UUID(backup.stem).hex)
    with suppress(Fault), connect_work(folder) as work:
        stamp = replace(stamp, format=work.get("format", 1), **work.get("stamp", {}))
    write_json(folder.stamp, stamp)


def _set_aside(path: Path) -> Path | None:
    aside = path.with_suffix(f".damaged-{datetime.now():%Y-%m-%dT%H%M%S}{path.suffix}")
    for old, new in ((wal_of(path), wal_of(aside)), (path, aside)):
        if old.exists():
            old.replace(new)
    return aside if aside.exists() else None
