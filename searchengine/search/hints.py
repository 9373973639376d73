"""Helps with the next query: completions, words to narrow by, and examples to begin with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from searchengine import threads
from searchengine.resources import sql
from searchengine.search.filters import RESERVED
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import MAX_QUERY, QueryError, as_typed, quote
from searchengine.search.terms import Term, leaves
from searchengine.store.database import listed

_RESULTS_SAMPLED = 300
_TYPED_WORD = re.compile(r'(?<![^\s(,–—-])"?(?=[^\s()",–—-])')


@dataclass(frozen=True)
class Completion:
    word: str
    query: str
    """The whole query, with its end completed."""
    photos: int | None
    """How many that query finds; None if it was not counted, has a description, or is not whole."""


class Example(NamedTuple):
    query: str
    meaning: str


def complete(
    searcher: Searcher,
    typed: str,
    count: int = 8,
    counts: bool = True,
    min_probability: float | None = None,
) -> list[Completion]:
    """The last few words may begin a keyword of several; the longest such beginning wins.

    Each count is a search, so without `counts` the answer comes much sooner.
    """
    vocabulary = searcher.vocabulary
    typed = typed[:MAX_QUERY].encode(errors="replace").decode()
    starts = list(_TYPED_WORD.finditer(typed))[-vocabulary.longest_phrase :]
    for start in starts:
        ending = typed[start.end() :]
        words = [word for word in vocabulary.starting_with(ending, count) if word.shown]
        if words and not (ending.endswith(" ") and start is starts[-1]):
            queries = [typed[: start.start()] + as_typed(word.word) for word in words]
            total = partial(_total, searcher, min_probability=min_probability)
            totals = threads.spread(total, queries) if counts else [None] * len(queries)
            return list(map(Completion, (word.word for word in words), queries, totals))
    return []


def narrowed(query: str, term: str) -> str:
    """The query that finds those of its results that match the term too."""
    if re.search(r"\bOR\b|\b(?:not|or|no|without)\s*$", query):
        return f"({query}) {term}"
    # Without AND a word could make a phrase with the one before it.
    is_word = query.strip() and not re.match(r"[^\s\"]+:", term)
    return f"{query} {'AND ' if is_word else ''}{term}".strip()


def related(
    searcher: Searcher, query: str, min_probability: float | None = None, count: int = 10
) -> list[str]:
    """Words that many, but not all, of the query's best results have."""
    image_ids = searcher.rank(query, _RESULTS_SAMPLED, min_probability).tolist()
    terms = [leaf for leaf, _ in leaves(searcher.read(query)) if isinstance(leaf, Term)]
    asked = [0, *(word.word_id for term in terms for word in term.words)]
    statement = sql("search/related").format(image_ids=listed(image_ids))
    rows = searcher.snapshot.rows(statement, {"asked": asked, "count": count})
    return [row["word"] for row in rows]


def examples(searcher: Searcher) -> list[Example]:
    """One of each kind of query, made of what the collection has. Each finds something."""
    found = []
    for meaning, queries in _candidates(searcher):
        if query := next((each for each in queries if _total(searcher, each)), None):
            found.append(Example(query, meaning))
    return found


def _candidates(searcher: Searcher) -> Iterator[tuple[str, list[str]]]:
    things = (word for word in searcher.vocabulary.words if word.kind == "thing" and word.shown)
    words = [as_typed(word.word) for word in islice(things, 4)]
    if words:
        first, beside = words[0], [as_typed(word) for word in related(searcher, words[0], count=2)]
        yield "both words", [f"{first} {word}" for word in beside]
        yield "either word", [f"{first} or {word}" for word in words[1:2]]
        yield "one without the other", [f"{first} without {word}" for word in beside]
        places = [f"{word}:{place}" for word in words for place in ("top", "bottom")]
        yield "by place: top, bottom, left, right or centre", places
        yield "by size: large or small", [f"{word}:large" for word in words]
        yield "photos that nobody keyworded", [f"{word} is:untagged" for word in words[:2]]
    (record,) = searcher.snapshot.rows(sql("search/examples"), {"reserved": list(RESERVED)})
    for meaning, query in {
        "a photo's number or file name": record["name"] and as_typed(record["name"]),
        "any field of the record": record["field"]
        and f"{record['field']}:{quote(record['value'])}",
        "in a folder of that name": record["folder"] and f"folder:{as_typed(record['folder'])}",
        "or a range, before: and after:": record["year"] and f"date:{record['year']}",
    }.items():
        yield meaning, [query] if query else []


def _total(searcher: Searcher, query: str, min_probability: float | None = None) -> int | None:
    """None for a description, which would run the text model at every key."""
    try:
        tree = searcher.read(query)
        if any(isinstance(leaf, Term) and leaf.described for leaf, _ in leaves(tree)):
            return None
        return len(searcher.matching(tree, min_probability))
    except QueryError:
        return None
