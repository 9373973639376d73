"""Names for the array shapes that the packages pass to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Columns = dict[str, Array]
"""A table as equally long columns, the form that DuckDB reads and returns without copying rows."""


def ranges(starts: Array, stops: Array) -> Array:
    """`range(start, stop)` for each pair, joined into one array."""
    lengths = stops - starts
    offsets = np.cumsum(lengths) - lengths
    joined: Array = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return joined


def places_in_groups(groups: Array) -> Array:
    """Each row's place among the rows with the same value, from 0. The values must not fall."""
    places: Array = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return places


def unit(vectors: Array) -> Array:
    """The same directions as float32 of length 1, along the last axis."""
    scaled = vectors.astype(np.float32)
    scaled /= np.sqrt(np.einsum("...d,...d->...", scaled, scaled)).clip(1e-12)[..., None]
    return scaled


def distinct(numbers: Array) -> Array:
    """Rising. For numbers that mostly rise already, many times quicker than `np.unique`."""
    rising = np.sort(numbers, kind="stable")
    return np.asarray(rising[np.diff(rising, prepend=rising[:1] - 1) > 0])
