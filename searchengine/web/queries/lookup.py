"""Finds things by id without reading a whole table, and remembers what does need one."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from searchengine.errors import SearchEngineError
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row, listed

T = TypeVar("T")


class NotFoundError(SearchEngineError):
    """The index has no such photo, region, word or blob."""


def once_a_snapshot(work: Callable[[Searcher], T]) -> Callable[[Searcher], T]:
    """Remembers the result for as long as the snapshot is in use. Corrections don't renew it."""
    return _remembered(work, lambda searcher: 0)


def until_corrected(work: Callable[[Searcher], T]) -> Callable[[Searcher], T]:
    """Remembers the result until the next snapshot or correction."""
    return _remembered(work, lambda searcher: searcher.snapshot.corrections_version)


def image_row(searcher: Searcher, image_id: int) -> Row:
    rows = searcher.snapshot.rows(f"FROM catalog.images WHERE image_id = {image_id:d}")
    if not rows:
        raise NotFoundError(f"The index has no photo {image_id}.")
    return rows[0]


def images_of(searcher: Searcher, picture_ids: Iterable[int]) -> dict[int, int]:
    """picture_id -> the id of its first file. Pictures whose files are all gone are left out."""
    wanted = list(picture_ids)
    rows = searcher.snapshot.rows(
        "SELECT picture_id, min(image_id) AS image_id FROM catalog.images "
        f"WHERE picture_id IN ({listed(wanted)}) GROUP BY picture_id"
    )
    first = {row["picture_id"]: row["image_id"] for row in rows}
    return {each: first[each] for each in wanted if each in first}


def _remembered(
    work: Callable[[Searcher], T], version_of: Callable[[Searcher], int]
) -> Callable[[Searcher], T]:
    results: WeakKeyDictionary[Searcher, tuple[int, T]] = WeakKeyDictionary()

    @wraps(work)
    def remembered(searcher: Searcher) -> T:
        version, kept = version_of(searcher), results.get(searcher)
        if kept is None or kept[0] != version:
            kept = results[searcher] = version, work(searcher)
        return kept[1]

    return remembered
