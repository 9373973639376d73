"""Regions as short SVG paths, and back."""

import numpy as np
import shapely
from contourpy import contour_generator
from PIL import Image, ImageDraw

from searchengine.arrays import Array
from searchengine.vision.analysis import OUTLINE_SCALE, Region

TOLERANCE = 4.0
"""How far an outline may stray from its region, on the outline's square."""


def regions_from_labels(labels: Array) -> list[Region]:
    """A region for each number from 1 to the largest, which must all occur; 0 is no region."""
    numbers = np.arange(1, labels.max() + 1)[:, None, None]
    return [_region(*pair) for pair in zip(labels == numbers, _trace(labels, numbers), strict=True)]


def outline_mask(outline: str, size: tuple[int, int]) -> Array:
    """(height, width) bool: the pixels inside an outline, on a photo of this width and height."""
    inside = np.zeros(size[::-1], bool)
    for polygon in outline.replace("Z", "").split("M")[1:]:
        points = np.array(polygon.split(), float).reshape(-1, 2) * size / OUTLINE_SCALE
        canvas = Image.new("1", size)
        ImageDraw.Draw(canvas).polygon(points.ravel().tolist(), fill=1)
        inside ^= np.asarray(canvas)
    return inside


def _region(inside: Array, outline: str) -> Region:
    height, width = inside.shape
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    left, top = int(columns[0]) / width, int(rows[0]) / height
    right, bottom = int(columns[-1] + 1) / width, int(rows[-1] + 1) / height
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    outline = outline or _path(corners * OUTLINE_SCALE)
    return Region(float(inside.mean()), (left, top, right, bottom), outline)


def _trace(labels: Array, numbers: Array) -> list[str]:
    """Each region's path. Specks and slivers thinner than the tolerance are left out."""
    # The border is repeated and then closed, so that outlines reach the photo's corners uncut.
    framed = np.pad(np.pad(labels, 1, "edge"), 1)
    # One strip of all the regions, as calls cost more than points. scikit-image's tracing and
    # simplifying would take a quarter as long as the encoder.
    tracer = contour_generator(z=np.concatenate(framed == numbers))
    contours = [np.asarray(line) for line in tracer.lines(0.5)]
    lengths = np.array([len(contour) for contour in contours])
    points = np.concatenate(contours)
    owners, points[:, 1] = np.divmod(points[:, 1], len(framed))
    points = ((points - 1.5) / labels.shape[::-1]).clip(0, 1) * OUTLINE_SCALE
    lines = shapely.linestrings(points, indices=np.arange(len(lengths)).repeat(lengths))
    simplified = shapely.simplify(lines, TOLERANCE, preserve_topology=False)
    paths = [""] * len(numbers)
    for owner, line in zip(owners[lengths.cumsum() - 1].astype(int), simplified, strict=True):
        if len(corners := shapely.get_coordinates(line)[:-1]) >= 3:
            paths[owner] += _path(corners)
    return paths


def _path(corners: Array) -> str:
    return f"M{' '.join(map(str, corners.round().astype(int).ravel().tolist()))}Z"
