"""Colour, which DINOv2 was trained to overlook and keywords often depend on."""

import numpy as np
from PIL import Image

from searchengine.arrays import Array

LIGHTNESS_BINS = 4
CHROMA_EDGES = 128 + np.array([-20, -8, 0, 8, 20])
_CHROMA_BINS = len(CHROMA_EDGES) + 1


def cell_colours(image: Image.Image, rows: int, columns: int) -> Array:
    """(rows, columns, 3): the mean Y, Cb and Cr of each cell of a grid."""
    cells = image.resize((columns, rows), Image.Resampling.BOX)
    return np.asarray(cells.convert("YCbCr"), np.float32)


def colour_histogram(image: Image.Image) -> Array:
    """(144,): flattened by a power, so that a small patch of colour counts beside a large one."""
    colours = cell_colours(image, 40, 40).reshape(-1, 3)
    blue, red = np.digitize(colours[:, 1:], CHROMA_EDGES).T
    lightness = (colours[:, 0] * LIGHTNESS_BINS / 256).astype(int)
    bins = (lightness * _CHROMA_BINS + blue) * _CHROMA_BINS + red
    return np.bincount(bins, minlength=LIGHTNESS_BINS * _CHROMA_BINS**2).astype(np.float32) ** 0.3
