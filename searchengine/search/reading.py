"""Gives a parsed query its meaning: which terms are words, filters or descriptions."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from searchengine.search.filters import FIELDS, Filter, read_filter
from searchengine.search.syntax import MAX_QUERY, AllOf, AnyOf, QueryError, Typed, Without, parse
from searchengine.search.vocabulary import Vocabulary, Word

MAX_TERMS = 50
PLACES = {
    "top": "y <= 40",
    "bottom": "y >= 60",
    "left": "x <= 40",
    "right": "x >= 60",
    "centre": "x BETWEEN 33 AND 67 AND y BETWEEN 33 AND 67",
    "large": "area >= 25",
    "small": "area <= 10",
}
"""Conditions on the centre and size of a word's regions, in percent of the photo."""
PLACES["center"] = PLACES["centre"]

_PUNCTUATION = ".,;:!?…-–—"
_FUNCTION_WORDS = frozenset(
    re.findall(r"\w+", "a an the at in on of to by is are and with from near over under into its")
)
_MODIFIERS = """black white red green blue yellow orange pink purple brown grey gray golden dark
bright big small large little tall long old young new empty two three four five six many several
sunny cloudy snowy rainy foggy misty rocky sandy rusty wooden broken frozen wet happy sad"""
_BINDING = re.compile("|".join([*_FUNCTION_WORDS, *_MODIFIERS.split(), r"\w{3,}(?:ing|ed)"]))
"""Words that make a phrase with their neighbours: `red barn` is one thing, `cow barn` is two."""
_PROSE_WORDS = 12
"""From this length on, quotes and parentheses are a writer's and not the query language's."""
_OPERATOR = re.compile(rf'(?<!\S)(?:-?(?:{"|".join(FIELDS)}):|-(?=[\w"]))(?:"[^"]*"|[^\s()"]+)')


@dataclass(frozen=True)
class Term:
    """Matches the photos with any of `words`, and those whose caption has `text`."""

    text: str
    words: tuple[Word, ...] = ()
    quoted: bool = False
    place: str | None = None
    described: bool = False
    """The text model ranks photos for it too."""


def read(query: str, vocabulary: Vocabulary, has_text_model: bool) -> object:
    """A tree of AllOf, AnyOf and Without over Term and Filter."""
    reader = _Reader(vocabulary, has_text_model)
    prose = _OPERATOR.sub("", query[:MAX_QUERY]).split()
    if has_text_model and len(query) <= MAX_QUERY and _is_prose(prose):
        rest = reader.read(parse(" ".join(_OPERATOR.findall(query))))
        tree: object = AllOf((Term(" ".join(prose), described=True), rest))
    else:
        tree = reader.read(parse(query))
    if sum(1 for _ in leaves(tree)) > MAX_TERMS:
        raise QueryError(f"A query may have {MAX_TERMS} terms.")
    return tree


def _is_prose(words: list[str]) -> bool:
    return len(words) >= _PROSE_WORDS and not {"OR", "AND", "NOT"} & set(words)


def leaves(node: object, negated: bool = False) -> Iterator[tuple[Term | Filter, bool]]:
    """Each term and filter, and whether it is one that results must not match."""
    if isinstance(node, Term | Filter):
        yield node, negated
    elif isinstance(node, Without):
        yield from leaves(node.part, not negated)
    elif isinstance(node, AllOf | AnyOf):
        for part in node.parts:
            yield from leaves(part, negated)


@dataclass(frozen=True)
class _Reader:
    vocabulary: Vocabulary
    has_text_model: bool

    def read(self, node: object) -> object:
        match node:
            case AnyOf(parts):
                return AnyOf(tuple(map(self.read, parts)))
            case AllOf(parts):
                cuts = [n for n, p in enumerate(parts) if isinstance(p, Typed) and p.after_and]
                runs = (parts[start:stop] for start, stop in pairwise([0, *cuts, len(parts)]))
                return AllOf(tuple(t for r in runs for t in self._describe(self._join_phrases(r))))
            case Without(part):
                return Without(self.read(AllOf((part,))))
        raise TypeError(node)

    def _join_phrases(self, parts: Sequence[object]) -> list[object]:
        """Neighbouring words that make a keyword are that keyword, the longest first."""
        joined: list[object] = []
        while parts:
            first = parts[0]
            if isinstance(first, Without) and isinstance(first.part, Typed):
                term, length = self._longest([first.part, *parts[1:]])
                joined.append(Without(AllOf(tuple(self._describe([term])))))
            elif isinstance(first, Typed):
                term, length = self._longest(parts)
                joined.append(term)
            else:
                length = 1
                joined.append(self.read(first))
            parts = parts[length:]
        return joined

    def _longest(self, parts: Sequence[object]) -> tuple[Term | Filter, int]:
        for length in range(min(len(parts), self.vocabulary.longest_phrase), 1, -1):
            bare = [p.text for p in parts[:length] if isinstance(p, Typed) and not p.quoted]
            if len(bare) == length and (term := self._known(" ".join(bare))):
                return term, length
        assert isinstance(parts[0], Typed)
        return self._single(parts[0]), 1

    def _known(self, text: str) -> Term | None:
        for form in (text, text.strip(_PUNCTUATION)):
            if words := self.vocabulary.inflected(form):
                return Term(form, tuple(words))
        name, _, place = text.rpartition(":")
        if place.lower() in PLACES and (words := self.vocabulary.inflected(name)):
            return Term(name, tuple(words), place=place.lower())
        return None

    def _single(self, typed: Typed) -> Term | Filter:
        if typed.quoted:
            if typed.field:
                return _filter(typed.field, typed.text)
            words = tuple(self.vocabulary.exactly(typed.text))
            return Term(typed.text, words, quoted=True, place=_place(typed.text, typed.place))
        name, _, value = typed.text.partition(":")
        if name.lower() in FIELDS and value:
            return _filter(name, value)
        if term := self._known(typed.text):
            return term
        if value.isalpha() and (value.lower() in PLACES or self.vocabulary.inflected(name)):
            return Term(name, place=_place(name, value))
        if value.isalnum() and name.isalpha():
            return _filter(name, value)
        return Term(typed.text)

    def _describe(self, parts: list[object]) -> Iterator[object]:
        """Hand to the text model, if there is one, what the lexicon cannot answer."""
        for is_run, group in groupby(parts, _is_bare_thing):
            if not self.has_text_model:
                yield from (part for part in group if not _is_filler(part, parts))
            elif is_run:
                run = [part for part in group if isinstance(part, Term)]
                if not all(_is_filler(term, parts) for term in run):
                    yield from _describe_run(run)
            else:
                yield from (_described(p) if isinstance(p, Term) else p for p in group)


def _describe_run(run: list[Term]) -> Iterator[Term]:
    """Words that read as a phrase are one description; in a list, only the unknown ones are."""
    unknown = [term for term in run if not term.words]
    is_phrase = (
        bool(unknown)
        and sum(not _is_filler_text(term.text) for term in run) > 1
        and (len(run) > 3 or any(_BINDING.fullmatch(term.text.lower()) for term in unknown))
    )
    is_free: Callable[[Term], bool] = lambda term: is_phrase or not term.words  # noqa: E731
    for free, group in groupby(run, is_free):
        if not free:
            yield from map(_described, group)
            continue
        words = [term.text for term in group]
        if len(run) == len(words) or not all(map(_is_filler_text, words)):
            yield Term(" ".join(words), described=True)


def _described(term: Term) -> Term:
    """Names are never guessed at; things that the lexicon has not learned may be."""
    unlearned = all(word.wanted and not word.predicted for word in term.words)
    return replace(term, described=unlearned and not term.place)


def _is_bare_thing(part: object) -> bool:
    return (
        isinstance(part, Term)
        and not (part.quoted or part.place)
        and all(word.kind == "thing" for word in part.words)
    )


def _is_filler(part: object, parts: list[object]) -> bool:
    """In `boats on the water`, `on` and `the` ask for nothing."""

    def is_idle(each: object) -> bool:
        bare = isinstance(each, Term) and not each.words and not each.quoted
        return bare and _is_filler_text(each.text)  # type: ignore[attr-defined]

    return is_idle(part) and not all(map(is_idle, parts))


def _is_filler_text(text: str) -> bool:
    return text.lower() in _FUNCTION_WORDS or not text.strip(_PUNCTUATION)


def _filter(field: str, value: str) -> Filter:
    if field.lower() not in FIELDS:
        raise QueryError(f"There is no filter {field}:; there are {', '.join(FIELDS)}.", value)
    return read_filter(field.lower(), value)


def _place(word: str, place: str | None) -> str | None:
    if place and place.lower() not in PLACES:
        raise QueryError(f"{place!r} is not a place in a photo; try {', '.join(PLACES)}.", word)
    return place.lower() if place else None
