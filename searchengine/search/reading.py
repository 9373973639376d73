"""Gives a parsed query its meaning: which terms are words, filters, dates or descriptions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from searchengine.search import filters
from searchengine.search.filters import Filter
from searchengine.search.fulltext import FullText
from searchengine.search.phrasing import OPERATORS, PUNCTUATION, Phrasing
from searchengine.search.syntax import MAX_QUERY, AllOf, AnyOf, QueryError, Typed, Without, parse
from searchengine.search.terms import (
    PLACES,
    OrNamed,
    Term,
    is_code,
    leaves,
    wanted_terms,
    with_terms,
)
from searchengine.search.vocabulary import Vocabulary
from searchengine.text.fields import field_name

MAX_TERMS = 50

_PROSE_WORDS = 12
"""From this length on, quotes and parentheses are a writer's and not the query language's."""
_DATE_WORDS = 4
_FIELDS_NAMED = 20
_AFTER_A_COMMA = re.compile(r"(?<=[,;、，；،])(?=[^\d,;])|(?<=\D[,;])(?=\d)")


class Reader:
    def __init__(
        self, vocabulary: Vocabulary, text: FullText, has_text_model: bool, strict: bool = False
    ) -> None:
        self._vocabulary, self._text = vocabulary, text
        self._has_text_model = has_text_model
        self._phrasing = Phrasing(vocabulary, text, has_text_model, strict)
        self._filters = [*filters.BUILT_IN, *text.field_names]

    def read(self, query: str) -> object:
        """A tree of AllOf, AnyOf, Without and OrNamed over Term and Filter."""
        tree = self._as_prose(query) or self._read(parse(query))
        if sum(1 for _ in leaves(tree)) > MAX_TERMS:
            raise QueryError(f"A query may have {MAX_TERMS} terms.")
        return tree

    def _as_prose(self, query: str) -> AllOf | None:
        """A long text is one description, apart from its filters and what it has with a minus."""
        if not self._has_text_model or len(query) > MAX_QUERY or len(query.split()) < _PROSE_WORDS:
            return None
        names = "|".join(map(re.escape, self._filters))
        operator = re.compile(rf'(?<!\S)(?:-?(?:{names}):|-(?=[\w"]))(?:"[^"]*"|[^\s()"]+)')
        words = operator.sub("", query).encode(errors="replace").decode().split()
        is_list = words.count("or") >= len(words) / 4 or {"OR", "AND", "NOT"} & set(words)
        if is_list or sum(not is_code(word) for word in words) < _PROSE_WORDS:
            return None
        rest = self._read(parse(" ".join(operator.findall(query))))
        return AllOf((Term(" ".join(words), described=True), rest))

    def _read(self, node: object) -> object:
        match node:
            case AnyOf(parts):
                return AnyOf(tuple(map(self._read, parts)))
            case AllOf(typed):
                parts = tuple(self._respaced(typed))
                cuts = [n for n, p in enumerate(parts) if isinstance(p, Typed) and p.after_and]
                runs = (parts[start:stop] for start, stop in pairwise([0, *cuts, len(parts)]))
                read = [each for run in runs for each in self._read_run(run)]
                return AllOf(tuple(_bind_suggested(read)))
            case Without(part):
                return Without(self._read(AllOf((part,))))
        raise TypeError(node)

    def _read_run(self, parts: Sequence[object]) -> list[object]:
        read = self._phrasing.arrange(self._join_phrases(parts))
        # Taken apart, "Trick or treat" and "RPA 1962 0003" would miss the photos of those names.
        runs = [list(run) for is_bare, run in groupby(parts, self._is_plain) if is_bare]
        words = [part.text for part in runs[0] if isinstance(part, Typed)] if len(runs) == 1 else []
        if len(words) < 2 or all(map(self._vocabulary.inflected, words)):
            return read
        if not self._text.anywhere(" ".join(words), False).whole.any():
            return read
        rest = [part for part in parts if not self._is_plain(part)]
        plain = AllOf(tuple(self._phrasing.arrange(self._join_phrases(runs[0]))))
        return [OrNamed(plain, " ".join(words)), *self._phrasing.arrange(self._join_phrases(rest))]

    def _is_plain(self, part: object) -> bool:
        return isinstance(part, Typed) and not part.quoted and ":" not in part.text[:-1]

    def _respaced(self, parts: Sequence[object]) -> list[object]:
        """`sky: top` is one term, and `tiger,grass` is two."""
        spaced: list[object] = []
        for part in parts:
            last = spaced[-1] if spaced else None
            before = last.part if isinstance(last, Without) else last
            if isinstance(before, Typed) and (joined := self._joined(before, part)):
                spaced[-1] = Without(joined) if isinstance(last, Without) else joined
            elif isinstance(part, Typed) and self._is_list(part):
                first, *others = _AFTER_A_COMMA.split(part.text)
                spaced += [replace(part, text=first), *map(Typed, others)]
            else:
                spaced.append(part)
        return spaced

    def _joined(self, first: Typed, second: object) -> Typed | None:
        if first.quoted or not isinstance(second, Typed) or second.after_and:
            return None
        name, colon, value = (first.text + second.text).partition(":")
        if not colon or name != first.text.removesuffix(":"):
            return None
        if second.quoted:
            is_filter = field_name(name) in self._filters and first.text.endswith(":")
            return replace(second, field=name) if is_filter and not second.field else None
        is_meant = field_name(name) in self._filters or value.lower() in ("", *PLACES)
        return replace(first, text=f"{name}:{value}") if is_meant else None

    def _is_list(self, typed: Typed) -> bool:
        is_filter = field_name(typed.text.partition(":")[0]) in self._filters and ":" in typed.text
        has_comma = not typed.quoted and bool(_AFTER_A_COMMA.search(typed.text))
        return has_comma and not is_filter and not self._known(typed.text)

    def _join_phrases(self, parts: Sequence[object]) -> list[object]:
        """Neighbouring words that make a keyword or a date are one term, the longest first."""
        joined: list[object] = []
        while parts:
            first = parts[0]
            if isinstance(first, Without) and isinstance(first.part, Typed):
                term, length = self._longest([first.part, *parts[1:]])
                joined.append(Without(AllOf(tuple(self._phrasing.arrange([term])))))
            elif isinstance(first, Typed):
                term, length = self._longest(parts)
                joined.append(term)
            else:
                length = 1
                joined.append(self._read(first))
            parts = parts[length:]
        return joined

    def _longest(self, parts: Sequence[object]) -> tuple[Term | Filter, int]:
        longest = max(self._vocabulary.longest_phrase, _DATE_WORDS)
        for length in range(min(len(parts), longest), 1, -1):
            bare = [p.text for p in parts[:length] if isinstance(p, Typed) and not p.quoted]
            if len(bare) == length and (term := self._known(" ".join(bare)) or self._date(bare)):
                return term, length
        assert isinstance(parts[0], Typed)
        return self._single(parts[0]), 1

    def _date(self, words: list[str]) -> Term | None:
        """`1962`, `July 1962`, `the 1960s` or `before 1950`, but not an identifier."""
        text = " ".join(words).strip(PUNCTUATION)
        if len(words) > _DATE_WORDS or not is_code(words[-1]) or ":" in text:
            return None
        if any(word.lower() in OPERATORS or self._known(word) for word in words[:-1]):
            return None
        if not (period := filters.period(text)):
            return None
        found = self._text.anywhere(text, False)
        is_number = found.whole & self._text.having(found, lambda field: field.is_number)
        if is_number.any() and not text.isdecimal():
            return None
        return Term(text, tuple(self._vocabulary.exactly(text)), period=period)

    def _known(self, text: str) -> Term | None:
        for form in (text, text.strip(PUNCTUATION)):
            if words := self._vocabulary.inflected(form):
                return Term(form, tuple(words))
        name, _, place = text.rpartition(":")
        if place.lower() in PLACES and (words := self._vocabulary.inflected(name)):
            return Term(name, tuple(words), place=place.lower())
        return None

    def _single(self, typed: Typed) -> Term | Filter:
        if typed.quoted:
            if typed.field:
                return self._filter(typed.field, typed.text, quoted=True)
            words = tuple(self._vocabulary.exactly(typed.text))
            return Term(typed.text, words, quoted=True, place=_place(typed.text, typed.place))
        name, colon, value = typed.text.partition(":")
        if colon and not value and name in filters.RESERVED and not self._known(name):
            raise QueryError(f"{name}: needs a value after the colon.")
        if value and field_name(name) in self._filters:
            return self._filter(name, value, quoted=False)
        if term := self._date([typed.text]) or self._known(typed.text):
            return term
        if name and value.lower() in PLACES:
            return Term(name, place=value.lower())
        if value.isalpha() and self._vocabulary.inflected(name):
            _place(name, value)
        # An identifier may have a colon, too.
        is_filter = re.fullmatch(r"[^\W\d]\w*", name) and value[:1] not in ("", "/")
        if is_filter and not self._text.anywhere(typed.text, False).whole.any():
            return self._filter(name, value, quoted=False)
        return Term(typed.text)

    def _filter(self, typed_name: str, value: str, quoted: bool) -> Term | Filter:
        if (name := field_name(typed_name)) not in self._filters:
            known = ", ".join(
                list(dict.fromkeys(self._filters))[: _FIELDS_NAMED + len(filters.BUILT_IN)]
            )
            raise QueryError(f"There is no filter {typed_name}:; there are {known}.", value)
        if name != "word":
            return filters.read_filter(name, value, quoted, self._text.field_names)
        find = self._vocabulary.exactly if quoted else self._vocabulary.inflected
        text, _, place = value.rpartition(":")
        if not quoted and place.lower() in PLACES and text:
            return Term(text, tuple(find(text)), True, place.lower(), words_only=True)
        return Term(value, tuple(find(value)), True, words_only=True)


def _bind_suggested(parts: list[object]) -> list[object]:
    """Beside a word, `is:suggested` asks about that word, and not about any that the photo has."""
    if not any(term.can_be_guessed for term in wanted_terms(AllOf(tuple(parts)))):
        return parts
    for n, part in enumerate(parts):
        match list(leaves(part)):
            case [(Filter(text="is:suggested") as asked, negated)]:
                return [
                    *(_guessed(each, not negated) for each in parts[:n] + parts[n + 1 :]),
                    _unless(negated, asked),
                ]
    return parts


def _guessed(node: object, guessed: bool) -> object:
    return with_terms(node, lambda t: replace(t, guessed=guessed) if t.can_be_guessed else t)


def _unless(negated: bool, asked: Filter) -> object:
    """What is left of the filter: a photo that is done has no suggestions."""
    if negated:
        return Without(replace(asked, query="SELECT image_id FROM done WHERE false"))
    return replace(
        asked, query="SELECT image_id FROM catalog.images ANTI JOIN done USING (image_id)"
    )


def _place(word: str, place: str | None) -> str | None:
    if place and place.lower() not in PLACES:
        raise QueryError(f"{place!r} is not a place in a photo; try {', '.join(PLACES)}.", word)
    return place.lower() if place else None
