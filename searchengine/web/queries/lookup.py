"""Finds things by id without reading a whole table."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row

T = TypeVar("T")


class NotFoundError(SearchEngineError):
    """The index has no such photo, region, word or blob."""


def once_a_snapshot(work: Callable[[Searcher], T]) -> Callable[[Searcher], T]:
    """Remembers the result for as long as the snapshot is in use. Corrections don't renew it."""
    results: WeakKeyDictionary[Searcher, T] = WeakKeyDictionary()

    @wraps(work)
    def remembered(searcher: Searcher) -> T:
        if searcher not in results:
            results[searcher] = work(searcher)
        return results[searcher]

    return remembered


def image_row(searcher: Searcher, image_id: int) -> Row:
    rows = searcher.snapshot.rows(f"FROM catalog.images WHERE image_id = {image_id:d}")
    if not rows:
        raise NotFoundError(f"The index has no photo {image_id}.")
    return rows[0]


def images_of(searcher: Searcher, picture_ids: Iterable[int]) -> dict[int, int]:
    """picture_id -> the id of its first file. Pictures whose files are all gone are left out."""
    first = _first_images(searcher)
    return {each: int(first[each]) for each in picture_ids if each < len(first) and first[each]}


def position_of(searcher: Searcher, image_id: int) -> int:
    """The photo's place among all photos, from 0."""
    return int(searcher.postings.rows_of(np.array(image_id)))


def spelled_out(ids: Iterable[int]) -> str:
    """For `IN (...)`: unlike a parameter, it lets DuckDB skip the row groups that hold none."""
    return ", ".join(f"{each:d}" for each in ids) or "NULL"


@once_a_snapshot
def _first_images(searcher: Searcher) -> Array:
    postings = searcher.postings
    first = np.zeros(postings.picture_count + 1, np.int64)
    first[postings.pictures[::-1]] = postings.image_ids[::-1]
    return first[:-1]
