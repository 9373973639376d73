"""What is kept of a picture once it has been looked at."""

from dataclasses import dataclass

from searchengine.arrays import Array

MAX_REGIONS = 255
"""A mask holds a region's number in one byte."""

OUTLINE_SCALE = 255
"""Outlines are drawn on a square of this side, stretched over the upright photo."""


@dataclass(frozen=True)
class Region:
    area: float
    """Share of the photo, 0 to 1."""
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of the width and height."""
    outline: str
    """SVG path of closed polygons, `M x y x y ... Z`, in whole numbers and filled even-odd."""


@dataclass(frozen=True)
class Analysis:
    """Regions go by area, largest first, and are numbered from 1 in that order."""

    regions: list[Region]
    region_vectors: Array
    """(regions, dimensions), in the compact type that is stored."""
    photo_vector: Array
    """(dimensions,) for the whole photo, in the compact type that is stored."""
