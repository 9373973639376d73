"""Regions as short SVG paths, and back."""

from math import hypot

import numpy as np
from PIL import Image, ImageDraw
from skimage.measure import find_contours

from searchengine.arrays import Array
from searchengine.vision.analysis import OUTLINE_SCALE, Region

TOLERANCE = 4.0
"""How far an outline may stray from its region, on the outline's square."""

Point = tuple[int, int]


def regions_from_labels(labels: Array) -> list[Region]:
    """A region for each number from 1 to the largest, which must all occur; 0 is no region."""
    return [_region(labels == number) for number in range(1, int(labels.max()) + 1)]


def outline_mask(outline: str, size: tuple[int, int]) -> Array:
    """(height, width) bool: the pixels inside an outline, on a photo of this width and height."""
    inside = np.zeros(size[::-1], bool)
    for polygon in outline.replace("Z", "").split("M")[1:]:
        points = np.array(polygon.split(), float).reshape(-1, 2) * size / OUTLINE_SCALE
        canvas = Image.new("1", size)
        ImageDraw.Draw(canvas).polygon(points.ravel().tolist(), fill=1)
        inside ^= np.asarray(canvas)
    return inside


def _region(inside: Array) -> Region:
    height, width = inside.shape
    rows, columns = inside.any(axis=1).nonzero()[0], inside.any(axis=0).nonzero()[0]
    left, top = int(columns[0]) / width, int(rows[0]) / height
    right, bottom = int(columns[-1] + 1) / width, int(rows[-1] + 1) / height
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) * OUTLINE_SCALE
    polygons = _polygons(inside) or [corners.round().astype(int).tolist()]
    outline = "".join(f"M{' '.join(f'{x} {y}' for x, y in points)}Z" for points in polygons)
    return Region(float(inside.mean()), (left, top, right, bottom), outline)


def _polygons(inside: Array) -> list[list[Point]]:
    """Specks and slivers thinner than the tolerance give none."""
    height, width = inside.shape
    # The border is repeated and then closed, so that outlines reach the photo's corners uncut.
    framed = np.zeros((height + 4, width + 4))
    framed[2:-2, 2:-2] = inside
    framed[1], framed[-2] = framed[2], framed[-3]
    framed[:, 1], framed[:, -2] = framed[:, 2], framed[:, -3]
    polygons = []
    for contour in find_contours(framed, 0.5):
        shares = ((contour[:, ::-1] - 1.5) / (width, height)).clip(0, 1)
        points = _simplified((shares * OUTLINE_SCALE).round().astype(int).tolist())
        if len(points) >= 3:
            polygons.append(points)
    return polygons


def _simplified(points: list[Point]) -> list[Point]:
    """Douglas and Peucker's method, without the last point. scikit-image's takes ten times longer."""
    (x0, y0), (x1, y1) = points[0], points[-1]
    if length := hypot(x1 - x0, y1 - y0):
        a, b = (y1 - y0) / length, (x0 - x1) / length
        strays = [abs(a * (x - x0) + b * (y - y0)) for x, y in points]
    else:
        strays = [hypot(x - x0, y - y0) for x, y in points]
    if (worst := max(strays)) <= TOLERANCE:
        return points[:1]
    corner = strays.index(worst)
    return _simplified(points[: corner + 1]) + _simplified(points[corner:])
