"""Helps with the next query: completions of what is being typed, and words to narrow by."""

import re
from dataclasses import dataclass

from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import MAX_QUERY, as_typed
from searchengine.search.terms import Term, leaves

_RESULTS_SAMPLED = 300
_TYPED_WORD = re.compile(r'(?<![^\s(-])"?(?=[^\s()"-])')


@dataclass(frozen=True)
class Completion:
    word: str
    query: str
    """The whole query, with its end completed."""
    photos: int
    """How many a search for the word finds."""


def complete(searcher: Searcher, typed: str, count: int = 8) -> list[Completion]:
    """The last few words may begin a keyword of several; the longest such beginning wins."""
    vocabulary = searcher.vocabulary
    starts = list(_TYPED_WORD.finditer(typed[:MAX_QUERY]))[-vocabulary.longest_phrase :]
    for start in starts:
        ending = typed[start.end() :]
        words = vocabulary.starting_with(ending)[:count]
        if words and not (ending.endswith(" ") and start is starts[-1]):
            before = typed[: start.start()]
            return [
                Completion(word.word, before + as_typed(word.word), searcher.count(word))
                for word in words
            ]
    return []


def narrowed(query: str, term: str) -> str:
    """The query that finds those of its results that match the term too."""
    return f"({query}) {term}" if re.search(r"\bOR\b", query) else f"{query} {term}".strip()


def related(
    searcher: Searcher, query: str, min_probability: float | None = None, count: int = 10
) -> list[str]:
    """Words that many, but not all, of the query's best results have."""
    image_ids = searcher.rank(query, _RESULTS_SAMPLED, min_probability).tolist()
    terms = [leaf for leaf, _ in leaves(searcher.read(query)) if isinstance(leaf, Term)]
    asked = [0, *(word.word_id for term in terms for word in term.words)]
    parameters = {"image_ids": image_ids, "asked": asked, "count": count}
    rows = searcher.snapshot.rows(sql("search/related"), parameters) if image_ids else []
    return [row["word"] for row in rows]
