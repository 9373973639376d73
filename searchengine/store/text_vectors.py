"""The text model's vectors, row for row with those of the first pass.

Rows are written in place and in any order, so a picture's estimate gives way to its real vector
under a running server. Its state is written last: a row cut short by a crash is read again.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from searchengine.arrays import Array, ranges
from searchengine.store.vectors import Shape
from searchengine.vision.packing import WIDTH

MISSING, ESTIMATED, READ = range(3)
_COPIED_AT_ONCE = 10_000


def text_folder(analysis_folder: Path, name: str) -> Path:
    return analysis_folder / f"text-{name}"


class TextVectorFiles:
    """For the indexer. Opening them makes room for every picture."""

    def __init__(self, folder: Path, region_counts: Array) -> None:
        self.region_starts = np.concatenate([[0], np.cumsum(region_counts, dtype=np.int64)])
        folder.mkdir(exist_ok=True)
        self.shape = self._shape(len(region_counts))
        paths = {name: folder / f"{name}.bin" for name in self.shape.files}
        held = self._shape(min(_size(paths["states"]), len(region_counts)))
        if any(_size(paths[name]) < _bytes(*held.files[name]) for name in paths):
            paths["states"].unlink(
                missing_ok=True
            )  # The files were cut short, so all is read again.
        self.photos, self.regions, self.states = (
            _mapped(paths[name], *layout) for name, layout in self.shape.files.items()
        )

    def regions_of(self, pictures: Array) -> Array:
        return ranges(self.region_starts[pictures], self.region_starts[pictures + 1])

    def write(self, pictures: Array, photos: Array, regions: Array, state: int) -> None:
        self.photos[pictures], self.regions[self.regions_of(pictures)] = photos, regions
        self.photos.flush()
        self.regions.flush()
        self.states[pictures] = state
        self.states.flush()

    def _shape(self, pictures: int) -> Shape:
        return Shape(
            {
                "photo_vectors": ("|i1", [pictures, WIDTH]),
                "region_vectors": ("|u1", [int(self.region_starts[pictures]), WIDTH // 2]),
                "states": ("|u1", [pictures]),
            }
        )


def copy_rows(old: Path, new: Path, pictures: Array, region_counts: Array) -> None:
    """Gives the analysis folder `new` the vectors of some `pictures` of `old`, in that order.

    `region_counts` are those of `old`.
    """
    for folder in old.glob(text_folder(old, "*").name):
        source = TextVectorFiles(folder, region_counts)
        copy = TextVectorFiles(new / folder.name, region_counts[pictures])
        for state in (ESTIMATED, READ):
            places = np.flatnonzero(source.states[pictures] == state)
            for some in np.array_split(places, len(places) // _COPIED_AT_ONCE + 1):
                regions = source.regions[source.regions_of(pictures[some])]
                copy.write(some, source.photos[pictures[some]], regions, state)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _bytes(dtype: str, size: Sequence[int]) -> int:
    return np.dtype(dtype).itemsize * math.prod(size)


def _mapped(path: Path, dtype: str, size: Sequence[int]) -> np.memmap:
    # Real zeros, not a hole: on a full disk this write fails, where one to the map would crash.
    with path.open("ab") as file:
        while (missing := _bytes(dtype, size) - file.tell()) > 0:
            file.write(bytes(min(missing, 1 << 24)))
    return np.memmap(path, dtype, "r+", shape=tuple(size))
