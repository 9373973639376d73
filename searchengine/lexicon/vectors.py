"""Stored vectors as directions."""

import numpy as np

from searchengine.arrays import Array


def unit(stored: Array) -> Array:
    """float32 rows of length 1."""
    vectors = stored.astype(np.float32)
    vectors /= np.sqrt(np.einsum("...d,...d->...", vectors, vectors)).clip(1e-12)[..., None]
    return vectors
