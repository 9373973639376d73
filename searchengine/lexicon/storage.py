"""Keeps a dataclass of arrays, sparse matrices, dictionaries and more dataclasses in one file.

Nothing is pickled, so opening somebody else's index runs none of their code.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array

T = TypeVar("T")

UNSAVED = {"unsaved": True}
"""The metadata of a field that is left out."""
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def save(value: Any, path: Path) -> None:
    np.savez(path, allow_pickle=False, **dict(_flatten(value, "model")))


def load(kind: type[T], path: Path) -> T:
    with np.load(path) as file:
        loaded: T = _build(kind, "model", dict(file))
    return loaded


def _flatten(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        for each in fields(value):
            if each.metadata != UNSAVED:
                yield from _flatten(getattr(value, each.name), f"{name}.{each.name}")
    elif isinstance(value, csr_array):
        yield from ((f"{name}.{part}", getattr(value, part)) for part in _SPARSE_PARTS)
    elif value is not None:
        yield name, json.dumps(value) if isinstance(value, dict) else value


def _build(kind: Any, name: str, arrays: Mapping[str, Array]) -> Any:
    if name in arrays:
        value = arrays[name] if arrays[name].ndim else arrays[name].item()
        return json.loads(str(value)) if get_origin(kind) is dict else value
    if not any(key.startswith(f"{name}.") for key in arrays):
        return None
    if kind is csr_array:
        *entries, shape = (arrays[f"{name}.{part}"] for part in _SPARSE_PARTS)
        return csr_array(tuple(entries), shape=tuple(shape))
    kind = kind if is_dataclass(kind) else get_args(kind)[0]
    saved = (each for each in fields(kind) if each.metadata != UNSAVED)
    return kind(**{each.name: _build(each.type, f"{name}.{each.name}", arrays) for each in saved})
