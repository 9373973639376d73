"""Finds the files of an index that are missing, cut short or overwritten."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import duckdb

from searchengine.progress import Progress
from searchengine.store import database
from searchengine.store.accounts import Accounts
from searchengine.store.layout import DamagedIndexError, IndexFolder, read_json
from searchengine.store.log_file import LogFile
from searchengine.store.manifest import (
    Manifest,
    NotPublishedError,
    read_copy_state,
    require_manifest,
    require_whole_part,
)
from searchengine.store.text_vectors import text_folder
from searchengine.store.vectors import Shape, intact_shape, require_whole_vectors
from searchengine.store.work import Picture, connect_work

Fault = DamagedIndexError


def find_damage(folder: IndexFolder, progress: Progress) -> list[Fault]:
    """Reads every file. Call it with the indexer's lock."""
    progress.start("Checking")
    faults, manifest = [], None
    try:
        manifest = require_manifest(folder)
    except NotPublishedError:
        pass
    except Fault as fault:
        faults.append(fault)
    faults += _faults(lambda: _check_corrections(folder), lambda: _check_user_copy(folder))
    if Accounts(folder).is_damaged():
        faults.append(Fault(folder.accounts, "is missing or damaged"))
    if manifest:
        parts = (partial(_check_part, folder, manifest, name) for name in sorted(manifest.names))
        faults += _faults(*parts)
        faults += _faults(lambda: require_whole_text_vectors(folder, manifest))
    try:
        faults += _check_work(folder, manifest, progress)
    except Fault as fault:
        faults.append(fault)
    return faults


def obvious_damage(
    folder: IndexFolder, manifest: Manifest, pictures: Iterable[Picture]
) -> list[Fault]:
    """What the sizes of a few files show. `pictures` are some that should have thumbnails."""
    faults = _faults(
        lambda: require_whole_vectors(folder.vectors(manifest.analysis), Shape(manifest.shape)),
        lambda: require_whole_text_vectors(folder, manifest),
    )
    if not (folder.work.is_file() and folder.work.stat().st_size):
        faults.append(Fault(folder.work, "is missing or empty"))
    if bad_thumbnails(folder, pictures, Progress()):
        faults.append(Fault(folder.thumbnails, "lacks some photos' thumbnails"))
    return faults


def bad_thumbnails(
    folder: IndexFolder, pictures: Iterable[Picture], progress: Progress
) -> list[Picture]:
    bad = []
    for picture in pictures:
        if not _is_whole_jpeg(folder.thumbnail(*picture)):
            bad.append(picture)
        progress.advance()
    return bad


def _faults(*checks: Callable[[], object]) -> list[Fault]:
    faults = []
    for check in checks:
        try:
            check()
        except Fault as fault:
            faults.append(fault)
    return faults


def _check_corrections(folder: IndexFolder) -> None:
    file = LogFile(folder)
    if file.is_damaged():
        raise Fault(file.path, "is missing or damaged")
    if missing := file.only_in_backup():
        raise Fault(file.path, f"lacks corrections that its backup has ({len(missing):,})")


def _check_user_copy(folder: IndexFolder) -> None:
    if not folder.user_copy.exists():
        if read_copy_state(folder).generation:
            raise Fault(folder.user_copy, "is missing")
        return
    try:
        with closing(duckdb.connect(folder.user_copy, read_only=True)) as connection:
            database.read_every_block(connection)
    except duckdb.Error as error:
        if not database.is_open_elsewhere(error):
            raise Fault(folder.user_copy) from error


def _check_part(folder: IndexFolder, manifest: Manifest, name: str) -> None:
    require_whole_part(folder, manifest, name)
    for path in (folder.published / name).iterdir():
        try:
            if path.suffix == ".duckdb":
                with closing(database.connect()) as connection:
                    connection.execute(f"ATTACH {database.literal(path)} (READ_ONLY)")
                    database.read_every_block(connection)
            elif path.suffix == ".json":
                read_json(path)
            elif path.suffix == ".npz":
                with zipfile.ZipFile(path) as archive:
                    if archive.testzip():
                        raise Fault(path)
        except (duckdb.Error, zipfile.BadZipFile) as error:
            raise Fault(path) from error


def require_whole_text_vectors(folder: IndexFolder, manifest: Manifest) -> None:
    if model := manifest.text_model:
        place = text_folder(folder.vectors(manifest.analysis), model.name)
        require_whole_vectors(place, Shape(model.shape))


def _check_work(
    folder: IndexFolder, manifest: Manifest | None, progress: Progress
) -> Iterator[Fault]:
    """And the files that it knows of."""
    with connect_work(folder) as work:
        database.read_every_block(work.connection)
        work.require_abreast_of(manifest)
        for analysis in work.analyses():
            place, shape = folder.vectors(analysis), work.shape(analysis)
            if cut := _faults(partial(require_whole_vectors, place, shape)):
                yield from cut
            elif intact_shape(place, shape).rows("region_counts") < shape.rows("region_counts"):
                yield Fault(place, "holds zeros in the place of vectors")
        pictures = work.pictures_with_thumbnails()
        progress.start("Checking thumbnails", len(pictures))
        if bad := bad_thumbnails(folder, pictures, progress):
            yield Fault(folder.thumbnails, f"lacks whole thumbnails of some photos ({len(bad):,})")


def _is_whole_jpeg(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        start = file.read(2)
        file.seek(-2, os.SEEK_END)
        return (start, file.read()) == (b"\xff\xd8", b"\xff\xd9")
    return False
