"""The pointer that says which immutable files make up the published index."""

import os
import shutil
from pathlib import Path
from typing import Any

import msgspec

from searchengine.errors import SearchEngineError
from searchengine.recipes import Settings
from searchengine.store.layout import (
    DamagedIndexError,
    IndexFolder,
    read_typed,
    require_size,
    write_json,
)
from searchengine.store.vectors import Shape

TABLES_FILE = "tables.duckdb"


class Segment(msgspec.Struct, frozen=True):
    name: str
    start: int
    stop: int
    """It annotates the pictures `range(start, stop)`."""


class TextModel(msgspec.Struct, frozen=True):
    """The text model whose vectors the pictures have, and how many it has read itself."""

    name: str
    read: int
    estimated: int
    first_estimated: int | None
    """A picture's id."""
    shape: dict[str, Any]


class Manifest(msgspec.Struct, frozen=True):
    """Names are of files and folders in `published/`."""

    number: int
    published_at: str
    settings: Settings
    analysis: str
    shape: dict[str, Any]
    """The rows of the vector files that belong to this snapshot."""
    corrections_version: int
    catalog: str
    lexicon: str
    run_id: int | None
    """None until a model has been trained."""
    segments: list[Segment]
    text_model: TextModel | None = None
    sizes: dict[str, dict[str, int]] = {}
    """The bytes in each file of each published part, by which damage is noticed."""

    @property
    def picture_count(self) -> int:
        return Shape(self.shape).rows("region_counts")

    @property
    def names(self) -> set[str]:
        return {self.catalog, self.lexicon, *(segment.name for segment in self.segments)}


def read_manifest(folder: IndexFolder) -> Manifest | None:
    # In this order, as the first run writes the pointer and then the other file.
    is_expected = folder.user_copy_state.exists()
    manifest = read_typed(folder.pointer, Manifest)
    if manifest is None and is_expected:
        raise DamagedIndexError(folder.pointer, "is missing")
    return manifest


def require_manifest(folder: IndexFolder) -> Manifest:
    folder.require()
    manifest = read_manifest(folder)
    if manifest is None:
        raise NotPublishedError(
            f"The index in {folder.path} has no results yet; `searchengine index` finishes it."
        )
    return manifest


class NotPublishedError(SearchEngineError):
    """The first index run is still going, or was interrupted."""


def switch_to(folder: IndexFolder, manifest: Manifest) -> None:
    """Publish in one step. Readers keep the files that they have open, even once deleted."""
    previous = read_manifest(folder) or manifest
    # Only new parts are flushed: on Windows, those that a server has open cannot be.
    sizes = {
        name: previous.sizes.get(name) or _flush(folder.published / name) for name in manifest.names
    }
    write_json(folder.pointer, msgspec.structs.replace(manifest, sizes=sizes))
    # A search that began a moment ago may yet load its model.
    clear_parts(folder, manifest.names | {previous.lexicon})


def clear_parts(folder: IndexFolder, kept: set[str]) -> None:
    for path in folder.published.iterdir():
        if path.is_dir() and path.name not in kept:
            shutil.rmtree(path, ignore_errors=True)


def require_whole_part(folder: IndexFolder, manifest: Manifest, name: str) -> None:
    for file, size in manifest.sizes.get(name, {}).items():
        require_size(folder.published / name / file, size)


class CopyState(msgspec.Struct, frozen=True):
    """index.duckdb.json: what index.duckdb held when it was last written."""

    generation: int | None = None
    stamp: str | None = None
    predictions: str | None = None
    erasures: int = 0
    problem: str | None = None
    """Why it could not be written, with the remedy."""


def read_copy_state(folder: IndexFolder) -> CopyState:
    try:
        return read_typed(folder.user_copy_state, CopyState) or CopyState()
    except DamagedIndexError:
        return CopyState()


def copy_staleness(folder: IndexFolder, manifest: Manifest) -> str | None:
    """A sentence on why index.duckdb lags behind the published index, if it does."""
    state = read_copy_state(folder)
    if state.generation == manifest.number and folder.user_copy.exists():
        return None
    remedy = state.problem or "`searchengine index` writes it again"
    return (
        f"{folder.user_copy} is out of date: {remedy}. "
        "Search and `searchengine sql` are up to date."
    )


def _flush(part: Path) -> dict[str, int]:
    """After a power cut, the pointer must not name files that never reached the disk."""
    sizes = {}
    for path in filter(Path.is_file, part.rglob("*")):
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        sizes[path.relative_to(part).as_posix()] = path.stat().st_size
    return sizes
