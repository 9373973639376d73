"""Turns a region's stored polygons into what is drawn: a smooth path and a place for its name."""

from math import dist

import numpy as np

from searchengine.vision.analysis import OUTLINE_SCALE

Point = tuple[float, float]

_ROUNDING = 14
"""The most that is cut from each side of a corner, on the outline's square."""
_GRID = 40


def smooth_path(outline: str | None) -> str:
    """An SVG path with rounded corners, except where the region meets the photo's edge."""
    path = []
    for points in _polygons(outline):
        for n, corner in enumerate(points):
            before, after = points[n - 1], points[(n + 1) % len(points)]
            path.append("L" if n else "M")
            if {0, OUTLINE_SCALE} & set(corner):
                path.append(_written(corner))
            else:
                ends = _towards(corner, before), corner, _towards(corner, after)
                path.append("{}Q{} {}".format(*map(_written, ends)))
        path.append("Z")
    return "".join(path)


def label_place(outline: str) -> Point:
    """The point deepest inside the region, as shares of the photo's width and height."""
    centres = (np.arange(_GRID) + 0.5) / _GRID
    x, y = (axis.reshape(-1, 1) * OUTLINE_SCALE for axis in np.meshgrid(centres, centres))
    edges = [
        (*points[n - 1], *end) for points in _polygons(outline) for n, end in enumerate(points)
    ]
    x0, y0, x1, y1 = np.array(edges).T
    across, down = x1 - x0, y1 - y0
    # A point is inside if a ray from it crosses an odd number of edges.
    crossed = ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * across / np.where(down, down, 1))
    along = ((x - x0) * across + (y - y0) * down) / np.maximum(across**2 + down**2, 1)
    along = along.clip(0, 1)
    depth = np.hypot(x0 + along * across - x, y0 + along * down - y).min(axis=1)
    depth *= np.where(crossed.sum(axis=1) % 2, 1, -1)
    # Along a band many points are about as deep, and the middle one looks best.
    deep = np.flatnonzero(depth >= depth.max() - 1.5)
    best = deep[np.hypot(x[deep] - x[deep].mean(), y[deep] - y[deep].mean()).argmin()]
    return float(centres[best % _GRID]), float(centres[best // _GRID])


def _polygons(outline: str | None) -> list[list[Point]]:
    parts = (outline or "").replace("Z", "").split("M")[1:]
    numbers = [list(map(float, part.split())) for part in parts]
    return [list(zip(each[::2], each[1::2], strict=True)) for each in numbers]


def _towards(start: Point, end: Point) -> Point:
    share = min(0.5, _ROUNDING / max(dist(start, end), 1))
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _written(point: Point) -> str:
    return f"{point[0]:.4g} {point[1]:.4g}"
