"""Reads a row of terms as people phrase a request: "or", "without", filler and descriptions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeGuard

from searchengine.search.fulltext import FullText
from searchengine.search.syntax import AllOf, AnyOf, Without
from searchengine.search.terms import Term, is_code, leaves, wanted_terms
from searchengine.search.vocabulary import Vocabulary
from searchengine.text.common_words import is_everyday
from searchengine.text.wordlists import dictionary, function_words

PUNCTUATION = " .,;:!?…-‐‑‒–—−&/、，；。،"

_OR = ("or", "oder", "ou")
_WITHOUT = ("not", "without", "except", "no", "ohne", "sans", "senza", "zonder")
OPERATORS = (*_OR, *_WITHOUT)

_MODIFIERS = """black white red green blue yellow orange pink purple brown grey gray golden dark
bright big small large little tall long old young new empty two three four five six many several
sunny cloudy snowy rainy foggy misty rocky sandy rusty wooden broken frozen wet happy sad"""
_MODIFIER = re.compile("|".join([*_MODIFIERS.split(), r"\w{3,}(?:ing|ed)"]))
"""Words that make a phrase with their neighbours: `red barn` is one thing, `cow barn` is two."""
_NAME_WORDS = 3
_CREDITS = ("creator", "credit", "photographer", "author", "artist")


class Phrasing:
    def __init__(
        self, vocabulary: Vocabulary, text: FullText, has_text_model: bool, strict: bool
    ) -> None:
        """If `strict`, no word but "and" is taken for filler."""
        self._vocabulary, self._text, self._strict = vocabulary, text, strict
        self._has_text_model = has_text_model

    def arrange(self, parts: list[object]) -> list[object]:
        """The parts that a photo must all match."""
        arranged: list[object] = []
        operator: str | None = None
        for is_operator, group in groupby(enumerate(parts), lambda p: _is_operator(parts, p[0])):
            if is_operator:
                operator = "or" if all(_spelling(part) in _OR for _, part in group) else "not"
                continue
            run = [part for _, part in group]
            if len(run) < len(parts) and all(map(self._is_filler, run)):
                continue
            terms = self._terms(run)
            if len(run) < len(parts):
                # In `blue or red car` the noun goes with both.
                is_shared = operator == "or" and arranged and _ends_in_modifier(arranged[-1])
                terms = self._compounds(terms, with_modifiers=bool(operator and not is_shared))
            first, *rest = terms
            if operator == "or" and arranged:
                arranged[-1] = _either(arranged[-1], first)
            else:
                arranged.append(Without(AllOf((first,))) if operator == "not" else first)
            arranged += rest
        return self._dropping_unknown(arranged) if arranged else parts

    def is_known(self, term: Term) -> bool:
        """Whether the term is a word of the collection, a date, or in some photo's record."""
        if term.words or term.period:
            return True
        if term.place or term.words_only:
            return False
        found = self._text.anywhere(term.text, not term.quoted)
        return bool(len(found.rows) or self._vocabulary.containing(term.text))

    def _terms(self, parts: list[object]) -> list[object]:
        """Hand to the text model, if there is one, what the catalogue cannot answer."""
        parts = self._dropping_counts(parts)
        if not self._has_text_model:
            return [part for part in parts if not self._is_filler(part)] or parts
        terms: list[object] = []
        for is_run, group in groupby(parts, self._could_be_described):
            if not is_run:
                terms += [self._described(p) if isinstance(p, Term) else p for p in group]
                continue
            run = [part for part in group if isinstance(part, Term)]
            if len(run) < len(parts) and all(map(self._is_filler, run)):
                continue
            cuts = [n + 1 for n, term in enumerate(run[:-1]) if term.place]
            for start, stop in pairwise([0, *cuts, len(run)]):
                terms += self._describe_run(run[start:stop])
        return terms

    def _compounds(self, terms: list[object], with_modifiers: bool) -> list[object]:
        """An operator takes all of `wine glass`, and all of a `red car` that follows it."""
        groups = [terms[:1]]
        for before, term in pairwise(terms):
            is_modified = with_modifiers and len(groups) == 1 and _ends_in_modifier(before)
            if _is_plain(term) and (
                is_modified or (_is_plain(before) and is_everyday(f"{before.text} {term.text}"))
            ):
                groups[-1].append(term)
            else:
                groups.append([term])
        return [AllOf(tuple(self._dropping_unknown(g))) if g[1:] else g[0] for g in groups]

    def _describe_run(self, run: list[Term]) -> Iterator[Term]:
        """Words that read as a phrase are one description; in a list, only the unknown ones are."""
        unknown = [term for term in run if not term.words]
        is_bound = any(self._is_filler(t) or _MODIFIER.fullmatch(t.text.lower()) for t in unknown)
        if unknown and len(self._content(run)) > 1 and (len(run) > 3 or is_bound):
            yield self._description(run)
            return
        group: list[Term] = []
        for term, following in pairwise([*run, None]):
            assert term is not None
            if term.words:
                yield self._described(term)
                continue
            group.append(term)
            if following is None or following.words or term.text[-1] in ",;、，；":
                if len(group) == len(run) or self._content(group):
                    listed = self._description(group)
                    yield from group if _is_barred(listed.text) else [listed]
                group = []

    def _description(self, run: list[Term]) -> Term:
        text = " ".join(term.text for term in run).rstrip(",;、，；") or run[0].text
        parts = tuple(self._content(run)) if len(run) > 1 else ()
        return Term(text, place=run[-1].place, described=True, parts=parts)

    def _content(self, run: list[Term]) -> list[Term]:
        return [term for term in run if not self._is_filler(term)]

    def _described(self, term: Term) -> Term:
        """Names and codes are never guessed at; things that the lexicon has not learned may be."""
        unlearned = all(
            each.wanted and not each.predicted
            for word in term.words
            for each in self._vocabulary.expand(word)
        )
        if not unlearned or term.period or term.words_only or term.dropped or self._is_name(term):
            return term
        return replace(term, described=bool(term.words) or not _is_barred(term.text))

    def _could_be_described(self, part: object) -> bool:
        return (
            _is_plain(part)
            and all(word.kind == "thing" for word in part.words)
            and not self._is_name(part)
        )

    def _is_name(self, term: Term) -> bool:
        """A code, or a word that the catalogue uses and that is no ordinary word there."""
        if is_code(term.text):
            return True
        if term.words or self._is_filler(term):
            return False
        text = term.text.strip(PUNCTUATION)
        inside = self._vocabulary.containing(text)
        found = self._text.anywhere(text, not term.quoted)
        if any(word.kind == "thing" for word in inside) or not (inside or len(found.rows)):
            return False
        if not text.isascii() and not text.lower().islower():  # A script without case.
            return bool(inside)
        if self._text.having(found, lambda field: field.name in _CREDITS).all():
            # "Lake Windermere" and "Ann Brown" do not make names of `red lake` and `brown cow`.
            return not self._is_ordinary(text) or text[:1].isupper()
        return not self._is_ordinary(text)

    def _is_ordinary(self, text: str) -> bool:
        known = dictionary(self._vocabulary.language)
        is_german = self._vocabulary.language == "de"
        return all(
            known.get(word, "A").islower() or (is_german and word.title() in known)
            for word in re.findall(r"\w+", text.lower())
        )

    def _is_filler(self, part: object) -> bool:
        """In `boats on the water`, `on` and `the` ask for nothing."""
        if not _is_bare(part):
            return False
        text = _spelling(part).strip(PUNCTUATION)
        if self._strict:
            return text in ("", "and")
        is_modifier = self._has_text_model and _MODIFIER.fullmatch(text)
        listed = function_words(self._vocabulary.language)
        is_listed = text in listed or text in ("photos", "photographs", "pictures", "images")
        return not text or (is_listed and not is_modifier)

    def _dropping_counts(self, parts: list[object]) -> list[object]:
        """In `2 dogs` the number is no identifier, unless a record has just those words."""
        match parts:
            case [Term() as count, Term() as counted, *_] if re.fullmatch(
                r"\d\d?", _spelling(count)
            ):
                phrase = self._text.anywhere(f"{count.text} {counted.text}", True)
                if not (len(phrase.rows) or is_code(counted.text)):
                    return [replace(count, dropped=True), *parts[1:]]
        return parts

    def _dropping_unknown(self, parts: list[object]) -> list[object]:
        """One word that nothing has does not empty a longer request. A wrong number does."""
        unknown = [
            part
            for part in parts
            if _is_bare(part) and not (part.described or is_code(part.text) or self.is_known(part))
        ]
        others = wanted_terms(AllOf(tuple(part for part in parts if part not in unknown)))
        if not unknown or not any(not term.period and self.is_known(term) for term in others):
            return parts
        return [replace(p, dropped=True) if _is_bare(p) and p in unknown else p for p in parts]


def _is_barred(text: str) -> bool:
    """It has no letters, or is a person's name, which is never put on a stranger's photo."""
    if not any(letter.isalpha() for letter in text):
        return True
    if len(text.split()) > _NAME_WORDS or (text.isalpha() and text.islower()):
        return False  # The lists of names take a second to load.
    from searchengine.text.kinds import WordUse, classify

    (guess,) = classify([WordUse(text)], quick=True)
    return guess.kind == "person" and not guess.in_doubt


def _is_plain(part: object) -> TypeGuard[Term]:
    return isinstance(part, Term) and not (part.quoted or part.period)


def _ends_in_modifier(part: object) -> bool:
    return any(_MODIFIER.fullmatch(_spelling(leaf)) for leaf, _ in list(leaves(part))[-1:])


def _is_bare(part: object) -> TypeGuard[Term]:
    return isinstance(part, Term) and not (part.words or part.quoted or part.place or part.period)


def _spelling(part: object) -> str:
    return part.text.lower() if _is_bare(part) else ""


def _is_operator(parts: list[object], n: int) -> bool:
    word, following = _spelling(parts[n]), parts[n + 1] if n + 1 < len(parts) else None
    if following is None or word not in OPERATORS:
        return False
    if word == "no" and isinstance(following, Term):
        # Not in `No 10` or `no parking sign`.
        return not is_code(following.text) and (n > 0 or bool(following.words))
    return n > 0 or word in _WITHOUT


def _either(left: object, right: object) -> object:
    """In `without cats or dogs` both are unwanted."""
    if isinstance(left, Without):
        return Without(AnyOf((left.part, right)))
    return AnyOf((*left.parts, right) if isinstance(left, AnyOf) else (left, right))
