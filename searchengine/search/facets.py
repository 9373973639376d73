"""The common values of fields, shapes and sizes among a search's results, to narrow it by."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from searchengine import threads
from searchengine.resources import sql
from searchengine.search.filters import RESERVED
from searchengine.search.hints import narrowed
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import QueryError, quote
from searchengine.store.database import listed

MAX_FACETS, MAX_VALUES = 6, 6

_RESULTS_SAMPLED = 400
_BUILT_IN = {
    "orientation": {shape: f"is:{shape}" for shape in ("landscape", "portrait", "square")},
    "size": {
        "under 2 megapixels": "megapixels:<2",
        "2 megapixels or more": "megapixels:>=2",
        "12 megapixels or more": "megapixels:>=12",
        "24 megapixels or more": "megapixels:>=24",
    },
}


@dataclass(frozen=True)
class FacetValue:
    value: str
    query: str
    """The whole query, narrowed to this value."""
    photos: int
    """How many that query finds."""


@dataclass(frozen=True)
class Facet:
    name: str
    values: list[FacetValue]


def facets(searcher: Searcher, query: str, min_probability: float | None = None) -> list[Facet]:
    """A sample of the results says which values are common; the counts are exact."""
    rows = searcher.matching(searcher.read(query), min_probability)
    is_result = np.zeros(len(searcher.postings.rows), bool)
    is_result[rows] = True
    sample = np.random.default_rng(0).choice(rows, min(len(rows), _RESULTS_SAMPLED), replace=False)
    common = searcher.snapshot.rows(
        sql("search/common_values").format(image_ids=listed(searcher.postings.image_ids[sample])),
        {"reserved": list(RESERVED), "facets": MAX_FACETS, "values": MAX_VALUES},
    )
    terms: dict[str, dict[str, str]] = defaultdict(dict)
    for row in common:
        terms[row["field"]][row["value"]] = f"{row['field']}:{quote(row['value'])}"

    def counted(value: str, term: str) -> FacetValue:
        try:
            photos = int(is_result[searcher.matching(searcher.read(term))].sum())
        except QueryError:  # A column has taken the place of a built-in filter.
            photos = 0
        return FacetValue(value, narrowed(query, term), photos)

    found = []
    for name, values in [*terms.items(), *(f for f in _BUILT_IN.items() if f[0] not in terms)]:
        all_counted = threads.spread(lambda pair: counted(*pair), values.items())
        narrowing = [each for each in all_counted if 0 < each.photos < len(rows)]
        if name in terms:
            narrowing.sort(key=lambda value: -value.photos)
        found += [Facet(name, narrowing)] if narrowing else []
    return found
