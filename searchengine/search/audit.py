"""Finds the keywords that are probably wrong, and those that are probably missing."""

from dataclasses import dataclass

from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search.searcher import Searcher


@dataclass(frozen=True)
class Finding:
    image_id: int
    path: str
    word: str
    probability: float
    """That the photo shows the word, by a model that has not seen the photo's own keywords."""


@dataclass(frozen=True)
class Audit:
    """Each list has its likeliest mistake first."""

    wrong: list[Finding]
    missing: list[Finding]


def audit(searcher: Searcher, limit: int = 50) -> Audit:
    """Of the photos that have keywords. What a person has confirmed or rejected is not raised."""
    if limit < 0:
        raise SearchEngineError("The limit cannot be negative.")
    rows = searcher.snapshot.rows(sql("search/audit"), {"limit": min(limit, 2**31)})
    found: dict[bool, list[Finding]] = {True: [], False: []}
    for row in rows:
        found[row.pop("is_wrong")].append(Finding(**row))
    return Audit(wrong=found[True], missing=found[False])
