"""Vectors on disk: flat files that only grow, which every process maps and none copies.

A snapshot says how many rows are its own, so it is not disturbed by rows added later.
"""

import math
import mmap
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from searchengine.arrays import Array, ranges
from searchengine.store.layout import require_size

BY_REGION = ("region_areas", "region_vectors")
"""The files with a row for each region. The others have one for each picture."""
_COPIED_AT_ONCE = 10_000


@dataclass(frozen=True)
class Shape:
    """How much of each file is committed: name -> (type, rows, columns...)."""

    files: dict[str, tuple[str, Sequence[int]]] = field(default_factory=dict)

    def rows(self, name: str) -> int:
        return self.files[name][1][0] if name in self.files else 0

    def row_bytes(self, name: str) -> int:
        dtype, size = self.files[name]
        return np.dtype(dtype).itemsize * math.prod(size[1:])


def append_vectors(folder: Path, shape: Shape, arrays: dict[str, Array]) -> Shape:
    """Write after the committed rows, over whatever an interrupted run left there."""
    require_whole_vectors(folder, shape)
    folder.mkdir(parents=True, exist_ok=True)
    files = dict(shape.files)
    for name, array in arrays.items():
        path = folder / f"{name}.bin"
        path.touch()
        with path.open("r+b") as file:
            file.seek(shape.rows(name) * array[:1].nbytes)
            file.write(array.tobytes())
            file.flush()
            os.fsync(file.fileno())
        files[name] = (array.dtype.str, [shape.rows(name) + len(array), *array.shape[1:]])
    return Shape(files)


def map_vectors(folder: Path, shape: Shape) -> dict[str, Array]:
    require_whole_vectors(folder, shape)
    return {
        name: np.asarray(np.memmap(folder / f"{name}.bin", dtype, "r", shape=tuple(size)))
        for name, (dtype, size) in shape.files.items()
    }


def prefetch(mapped: Array, starts: Array, stops: Array) -> None:
    """Have the disk fetch runs of rows of a mapped file all at once, if they are scattered.

    Otherwise it fetches one run at a time, with hundreds of kilobytes around each.
    """
    if sys.platform != "win32" and (stops - starts).sum() < len(mapped) / 2:
        file, size = mapped.base.base, mapped.strides[0]  # type: ignore[union-attr]
        firsts = starts * size // mmap.PAGESIZE * mmap.PAGESIZE
        for first, end in zip(firsts.tolist(), (stops * size).tolist(), strict=True):
            file.madvise(mmap.MADV_WILLNEED, first, end - first)  # type: ignore[union-attr]


def require_whole_vectors(folder: Path, shape: Shape) -> None:
    for name in shape.files:
        require_size(folder / f"{name}.bin", shape.rows(name) * shape.row_bytes(name))


def intact_shape(folder: Path, shape: Shape) -> Shape:
    """The part of an analysis that comes before the first row that is lost or zeroed."""
    whole = {name: _whole_rows(folder / f"{name}.bin", shape, name) for name in shape.files}
    if not all(whole.values()):
        return Shape()
    counts = np.fromfile(folder / "region_counts.bin", np.uint8, whole["region_counts"])
    stops = np.cumsum(counts, dtype=np.int64)
    pictures = min(
        int(np.searchsorted(stops, rows, "right")) if name in BY_REGION else rows
        for name, rows in whole.items()
    )
    if not pictures:
        return Shape()
    regions = int(stops[pictures - 1])
    return Shape(
        {
            name: (dtype, [regions if name in BY_REGION else pictures, *size[1:]])
            for name, (dtype, size) in shape.files.items()
        }
    )


def _whole_rows(path: Path, shape: Shape, name: str) -> int:
    dtype, size = shape.files[name]
    rows = min(size[0], path.stat().st_size // shape.row_bytes(name) if path.is_file() else 0)
    # A lone number may well be zero; no vector is, nor any picture's count of regions.
    if rows and (math.prod(size[1:]) > 1 or name == "region_counts"):
        stored = np.memmap(path, dtype, "r", shape=(rows, math.prod(size[1:])))
        return int(next(iter(np.flatnonzero(~stored.any(axis=1))), rows))
    return rows


def copy_pictures(vectors: dict[str, Array], pictures: Array, folder: Path) -> Shape:
    """Write the rows of some pictures of an analysis to the files of a new one."""
    starts = np.concatenate([[0], np.cumsum(vectors["region_counts"], dtype=np.int64)])
    shape = Shape()
    for some in np.array_split(pictures, len(pictures) // _COPIED_AT_ONCE + 1):
        regions = ranges(starts[some], starts[some + 1])
        rows = {name: vectors[name][regions if name in BY_REGION else some] for name in vectors}
        shape = append_vectors(folder, shape, rows)
    return shape
