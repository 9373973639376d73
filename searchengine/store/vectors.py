"""Vectors on disk: flat files that only grow, which every process maps and none copies.

A snapshot says how many rows are its own, so it is not disturbed by rows added later.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from searchengine.arrays import Array


@dataclass(frozen=True)
class Shape:
    """How much of each file is committed: name -> (type, rows, columns...)."""

    files: dict[str, tuple[str, Sequence[int]]] = field(default_factory=dict)

    def rows(self, name: str) -> int:
        return self.files[name][1][0] if name in self.files else 0


def append_vectors(folder: Path, shape: Shape, arrays: dict[str, Array]) -> Shape:
    """Write after the committed rows, over whatever an interrupted run left there."""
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
    return {
        name: np.asarray(np.memmap(folder / f"{name}.bin", dtype, "r", shape=tuple(size)))
        for name, (dtype, size) in shape.files.items()
    }
