"""Finds the region that a person named among the regions that its picture has today."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from searchengine.store.database import Row
from searchengine.vision.analysis import OUTLINE_SCALE

Outlines = Callable[[list[str]], list[Row]]
"""For picture keys, rows of picture_key, orientation, picture_id, region and outline."""

_RASTER = (64, 64)
_MIN_SHARE = 0.6
"""After a change of recipe, a region inherits a name if this much of it lies in the named one."""
_INVERSE = {6: 8, 8: 6}
"""Each other EXIF orientation undoes itself."""


class Name(NamedTuple):
    number: int
    picture_key: str
    orientation: int | None
    """How the picture was shown when it was outlined. None if it has been cropped since."""
    outline: str
    key: str


class Placement(NamedTuple):
    regions: dict[tuple[int, int], Name]
    """By picture_id and region. The latest name of a region holds."""
    replaced: list[Name]
    """Those that later names have wholly replaced, as when a typo was mended."""


def place_names(names: Sequence[Name], outlines: Outlines) -> Placement:
    """`names` are oldest first."""
    candidates: dict[str, list[Row]] = defaultdict(list)
    for row in outlines(sorted({name.picture_key for name in names})) if names else ():
        if row["outline"]:
            candidates[row["picture_key"]].append(row)

    regions: dict[tuple[int, int], Name] = {}
    found_a_region = set()
    for name in names:
        for row in _regions_of(name, candidates[name.picture_key]):
            regions[row["picture_id"], row["region"]] = name
            found_a_region.add(name)
    latest = {(name.picture_key, name.orientation, name.outline): name for name in names}
    standing = set(regions.values()) | (set(latest.values()) - found_a_region)
    return Placement(regions, [name for name in names if name not in standing])


def turned(outline: str, orientation: int) -> str:
    """The outline of a stored picture, on that picture as this EXIF orientation shows it."""

    def move(point: re.Match[str]) -> str:
        x, y = map(int, point.groups()[:: -1 if orientation > 4 else 1])
        x = OUTLINE_SCALE - x if orientation in (2, 3, 6, 7) else x
        y = OUTLINE_SCALE - y if orientation in (3, 4, 7, 8) else y
        return f"{x} {y}"

    return outline if orientation == 1 else re.sub("([0-9]+) ([0-9]+)", move, outline)


def reoriented(outline: str, before: int, after: int) -> str:
    """The outline, once its picture is shown in another orientation."""
    if before == after:
        return outline
    return turned(turned(outline, _INVERSE.get(before, before)), after)


def _regions_of(name: Name, candidates: list[Row]) -> list[Row]:
    found: list[Row] = []
    # Copies of a picture may be shown in different orientations, each with regions of its own.
    for orientation in {row["orientation"] for row in candidates} if name.orientation else ():
        outline = reoriented(name.outline, name.orientation or 1, orientation)
        shown = [row for row in candidates if row["orientation"] == orientation]
        found += [row for row in shown if row["outline"] == outline] or [
            row for row in shown if _share_inside(row["outline"], outline) >= _MIN_SHARE
        ]
    return found


@lru_cache(maxsize=100_000)
def _share_inside(outline: str, named_outline: str) -> float:
    from searchengine.vision.outlines import outline_mask

    region = outline_mask(outline, _RASTER)
    return float((region & outline_mask(named_outline, _RASTER)).sum() / max(region.sum(), 1))
