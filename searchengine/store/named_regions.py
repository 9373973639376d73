"""Finds the region that a person named among the regions that its picture has today."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from searchengine.store.corrections import Correction
from searchengine.store.database import Row

Outlines = Callable[[list[str]], list[Row]]
"""For picture keys, rows of picture_key, orientation, picture_id, region and outline."""

_RASTER = (64, 64)
_MIN_SHARE = 0.6
"""After a change of recipe, a region inherits a name if this much of it lies in the named one."""


def place_names(
    corrections: Sequence[Correction], outlines: Outlines
) -> dict[tuple[int, int], str]:
    """(picture_id, region) -> word. The latest name of a region holds."""
    named = [each for each in corrections if each.action == "region" and each.value]
    if not named:
        return {}
    regions: dict[tuple[str | None, int | None], list[Row]] = defaultdict(list)
    for row in outlines(sorted({str(each.picture_key) for each in named})):
        if row["outline"]:
            regions[row["picture_key"], row["orientation"]].append(row)

    placed: dict[tuple[int, int], str] = {}
    for name in named:
        candidates = regions[name.picture_key, name.orientation]
        found = [row for row in candidates if row["outline"] == name.value] or [
            row for row in candidates if _share_inside(row["outline"], name.value) >= _MIN_SHARE
        ]
        placed |= {(row["picture_id"], row["region"]): str(name.word) for row in found}
    return placed


@lru_cache(maxsize=100_000)
def _share_inside(outline: str, named_outline: str) -> float:
    from searchengine.vision.outlines import outline_mask

    region = outline_mask(outline, _RASTER)
    return float((region & outline_mask(named_outline, _RASTER)).sum() / max(region.sum(), 1))
