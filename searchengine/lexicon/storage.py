"""Keeps a dataclass of arrays, sparse matrices, numbers and more dataclasses in one file.

Nothing is pickled, so opening somebody else's index runs none of their code.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array

T = TypeVar("T")

_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def save(value: Any, path: Path) -> None:
    np.savez(path, allow_pickle=False, **dict(_flatten(value, "model")))


def read(path: Path) -> dict[str, Array]:
    with np.load(path) as file:
        return dict(file)


def build(kind: type[T], arrays: Mapping[str, Array]) -> T:
    built: T = _build(kind, "model", arrays)
    return built


def _flatten(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        for each in fields(value):
            yield from _flatten(getattr(value, each.name), f"{name}.{each.name}")
    elif isinstance(value, csr_array):
        yield from ((f"{name}.{part}", getattr(value, part)) for part in _SPARSE_PARTS)
    elif value is not None:
        yield name, value


def _build(kind: Any, name: str, arrays: Mapping[str, Array]) -> Any:
    if name in arrays:
        return arrays[name] if arrays[name].ndim else arrays[name].item()
    if not any(key.startswith(f"{name}.") for key in arrays):
        return None
    if kind is csr_array:
        *entries, shape = (arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
        return csr_array(tuple(entries), shape=tuple(shape))
    kind = kind if is_dataclass(kind) else get_args(kind)[0]
    return kind(
        **{each.name: _build(each.type, f"{name}.{each.name}", arrays) for each in fields(kind)}
    )
