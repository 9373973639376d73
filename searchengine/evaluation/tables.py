"""Builds tables of columns from their pieces."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from searchengine.arrays import Array, Columns


def stacked(pieces: Sequence[Mapping[str, Any]]) -> Columns:
    """One table from several with the same names. A single value stands for a whole column."""
    widened = [np.broadcast_arrays(*map(np.atleast_1d, piece.values())) for piece in pieces]
    return dict(zip(pieces[0], map(np.concatenate, zip(*widened, strict=True)), strict=True))


def rows_where(table: Columns, wanted: Array) -> Columns:
    return {name: values[wanted] for name, values in table.items()}
