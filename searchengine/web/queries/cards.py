"""What the cataloguing screen shows of a photo, or of a burst that is done as one."""

from collections.abc import Collection
from dataclasses import dataclass

from searchengine.resources import sql
from searchengine.search.results import Result
from searchengine.search.searcher import Searcher
from searchengine.search.similar import stacks
from searchengine.search.suggesting import Suggester, Suggestion
from searchengine.store.database import Row, listed
from searchengine.web.queries.lookup import once_a_snapshot


@dataclass(frozen=True)
class Card:
    photos: list[Row]
    """The frames of a burst, or the one photo. Each has its `keywords` and `rejected` words."""
    suggestions: list[Suggestion]
    """For the first of them."""


@once_a_snapshot
def suggester(searcher: Searcher) -> Suggester:
    return Suggester(searcher.snapshot)


def bursts(searcher: Searcher, results: list[Result]) -> list[list[int]]:
    return [[each.image_id for each in pile] for pile in stacks(searcher, results)]


def cards(searcher: Searcher, groups: list[list[int]]) -> list[Card]:
    image_ids = listed(image_id for group in groups for image_id in group)
    rows = searcher.snapshot.rows(sql("web/cards").format(image_ids=image_ids))
    photos = {row["image_id"]: row for row in rows}

    def card(first: Row, *others: Row) -> Card:
        words = suggester(searcher).suggest(first["image_id"], first["keywords"], first["rejected"])
        return Card([first, *others], words)

    return [card(*(photos[image_id] for image_id in group)) for group in groups]


def done_among(searcher: Searcher, image_ids: Collection[int]) -> set[int]:
    query = f"SELECT image_id FROM internal.done WHERE image_id IN ({listed(image_ids)})"
    return {row["image_id"] for row in searcher.snapshot.rows(query)}
