"""The pointer that says which immutable files make up the published index."""

import os
import shutil
from pathlib import Path
from typing import Any

import msgspec

from searchengine.errors import SearchEngineError
from searchengine.recipes import Settings
from searchengine.store.layout import IndexFolder, read_json, read_typed, write_json
from searchengine.store.vectors import Shape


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

    @property
    def picture_count(self) -> int:
        return Shape(self.shape).rows("region_counts")

    @property
    def names(self) -> set[str]:
        return {self.catalog, self.lexicon, *(segment.name for segment in self.segments)}


def read_manifest(folder: IndexFolder) -> Manifest | None:
    return read_typed(folder.pointer, Manifest)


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
    previous = read_manifest(folder)
    # A search that began a moment ago may yet load its model.
    kept = manifest.names | {(previous or manifest).lexicon}
    for name in manifest.names:
        _flush(folder.published / name)
    write_json(folder.pointer, manifest)
    for path in folder.published.iterdir():
        if path != folder.pointer and path.name not in kept:
            shutil.rmtree(path, ignore_errors=True)


def copy_staleness(folder: IndexFolder, manifest: Manifest) -> str | None:
    """A sentence on why index.duckdb lags behind the published index, if it does."""
    state = read_json(folder.user_copy_state) or {}
    if state.get("generation") == manifest.number and folder.user_copy.exists():
        return None
    cause = f" ({state['problem']})" if state.get("problem") else ""
    return (
        f"{folder.user_copy} is out of date{cause}; close any program that has it open and run "
        "`searchengine index`. Search and `searchengine sql` are up to date."
    )


def _flush(part: Path) -> None:
    """After a power cut, the pointer must not name files that never reached the disk."""
    for path in part.rglob("*"):
        if path.is_file():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
