"""Turns regions' stored polygons into what is drawn: smooth shapes, and places for their names."""

from collections.abc import Collection, Sequence

import numpy as np
from contourpy import contour_generator
from PIL import Image
from scipy.ndimage import distance_transform_edt, gaussian_filter

from searchengine.arrays import Array
from searchengine.vision.analysis import OUTLINE_SCALE
from searchengine.vision.outlines import outline_mask

_GRID = 96
_BLUR = 2.0
"""In cells. It rounds the corners."""
_SPECK = 24
"""A piece or hole with a shorter border than this, in cells, is not drawn."""
_VIEW_SCALES = (1, 0.85, 0.7, 0.6)
_RIVAL_COST, _EMPTY_COST = 1.5, 0.04
"""In a view, beside 1 for each cell of the word: each cell of another word, and any cell."""


class Shape:
    """Some regions of a photo, as one area."""

    def __init__(self, chosen: Collection[int], masks: Sequence[Array]) -> None:
        # Stored outlines overlap a little and leave gaps. Shared out, neighbours meet in one line.
        own = gaussian_filter(sum(masks[n] for n in chosen), _BLUR, mode="nearest")
        share = own / np.maximum(gaussian_filter(sum(masks), _BLUR, mode="nearest"), 0.7)
        # A thin region, which the blur would wipe out, keeps its core.
        self._depth: Array = share - np.clip(0.6 * share.max(), 0.01, 0.5)

    def path(self) -> str:
        """For the outlines' square, filled even-odd. It runs outside the photo's edges."""
        framed = np.pad(np.pad(self._depth, 2, "edge"), 1, constant_values=-1)
        contours = [np.asarray(line) for line in contour_generator(z=framed).lines(0)]
        least = min(_SPECK, max(map(len, contours), default=0))
        polygons = (
            ((contour[:-1] - 2.5) * OUTLINE_SCALE / _GRID).round(1).ravel().tolist()
            for contour in contours
            if len(contour) >= least
        )
        return "".join(f"M{' '.join(map(str, numbers))}Z" for numbers in polygons)

    def middle(self) -> tuple[float, float]:
        """The point deepest inside, as shares of the photo's width and height."""
        inland = distance_transform_edt(np.pad(self._depth > 0, 1))[1:-1, 1:-1]
        # Along a band many points are about as deep, and the central one looks best.
        deep = np.argwhere(inland >= inland.max() - 0.7)
        row, column = _central(deep)
        return round((column + 0.5) / _GRID, 3), round((row + 0.5) / _GRID, 3)

    def opacity(self, size: tuple[int, int], outside: float) -> Image.Image:
        depth = Image.fromarray(self._depth).resize(size, Image.Resampling.BICUBIC)
        inside = (0.5 + 10 * np.asarray(depth)).clip(0, 1)
        return Image.fromarray((255 * (outside + (1 - outside) * inside)).astype(np.uint8))


def best_view(
    own: Sequence[Array], others: Sequence[Array], size: tuple[int, int], shape: float
) -> tuple[int, int, int, int]:
    """The box of that shape, in a photo of that size, with most of `own` and least of `others`."""
    wanted = np.maximum.reduce(own)
    unwanted = np.maximum.reduce([np.zeros_like(wanted), *others]) * (1 - wanted)
    worth = wanted - _RIVAL_COST * unwanted - _EMPTY_COST
    sums = np.pad(worth.cumsum(axis=0).cumsum(axis=1), (1, 0))
    widest = min(size[0], size[1] * shape)

    def view(scale: float) -> tuple[float, tuple[int, int, int, int]]:
        width, height = int(widest * scale), int(widest * scale / shape)
        across, down = (
            max(_GRID * n // side, 1) for n, side in ((width, size[0]), (height, size[1]))
        )
        held = sums[down:, across:] - sums[down:, :-across] - sums[:-down, across:]
        held += sums[:-down, :-across]
        # Of boxes that hold about as much, the middle one frames the word best.
        good = np.argwhere(held >= held.max() - 0.01 * across * down)
        row, column = _central(good)
        left = min(column * size[0] // _GRID, size[0] - width)
        top = min(row * size[1] // _GRID, size[1] - height)
        return float(held.max()), (left, top, left + max(width, 1), top + max(height, 1))

    return max(map(view, _VIEW_SCALES))[1]


def _central(points: Array) -> list[int]:
    central: list[int] = points[np.hypot(*(points - points.mean(axis=0)).T).argmin()].tolist()
    return central


def masks_of(outlines: Sequence[str | None]) -> list[Array]:
    return [outline_mask(each or "", (_GRID, _GRID)).astype(np.float32) for each in outlines]
