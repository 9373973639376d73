"""The leaves of a query that has been read, and ways to walk its tree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from searchengine.search.filters import Filter
from searchengine.search.syntax import AllOf, AnyOf, Without
from searchengine.search.vocabulary import Word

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


@dataclass(frozen=True)
class Term:
    """Matches the photos with any of `words`, or with `text` in a keyword or in their record."""

    text: str
    words: tuple[Word, ...] = ()
    quoted: bool = False
    place: str | None = None
    described: bool = False
    """The text model ranks photos for it too."""
    parts: tuple["Term", ...] = ()
    """The words of a description. A photo whose catalogue has them all matches it too."""
    period: Filter | None = None
    """It reads as a date, and matches the photos of that time too."""
    words_only: bool = False
    guessed: bool | None = None
    """If True it matches only by a model's guess; if False, only by what people wrote."""
    dropped: bool = False
    """Nothing has it, and the rest of the request is searched without it."""

    @property
    def can_be_guessed(self) -> bool:
        return self.described or any(word.predicted or word.kind == "thing" for word in self.words)


@dataclass(frozen=True)
class OrNamed:
    """Words that are also some photo's whole title or number, which is then found, and first."""

    part: object
    text: str


def is_code(text: str) -> bool:
    """A number, an identifier or a file's name: nothing that a photo could show."""
    return bool(re.search(r"\d|\w_|_\w|\w\.(?:jpe?g|tiff?|png|heic|dng|webp)\b", text, re.I))


def leaves(node: object, negated: bool = False) -> Iterator[tuple[Term | Filter, bool]]:
    """Each term and filter, and whether it is one that results must not match."""
    if isinstance(node, Term | Filter):
        yield node, negated
    elif isinstance(node, Without | OrNamed):
        yield from leaves(node.part, negated != isinstance(node, Without))
    elif isinstance(node, AllOf | AnyOf):
        for part in node.parts:
            yield from leaves(part, negated)


def alternatives(node: object) -> Iterator[Term | Filter]:
    """The leaves that come right after an OR."""
    if isinstance(node, Without | OrNamed):
        yield from alternatives(node.part)
    elif isinstance(node, AllOf | AnyOf):
        for n, part in enumerate(node.parts):
            if n and isinstance(node, AnyOf):
                yield from (leaf for leaf, _ in islice(leaves(part), 1))
            yield from alternatives(part)


def wanted_terms(node: object) -> list[Term]:
    """The terms that results do match."""
    found = (leaf for leaf, negated in leaves(node) if isinstance(leaf, Term) and not negated)
    return [term for term in dict.fromkeys(found) if not term.dropped]


def with_terms(node: object, change: Callable[[Term], Term]) -> object:
    """The tree with each term changed, but for those under a NOT."""
    match node:
        case Term():
            return change(node)
        case AllOf(parts) | AnyOf(parts):
            return type(node)(tuple(with_terms(part, change) for part in parts))
        case OrNamed(part, text):
            return OrNamed(with_terms(part, change), text)
    return node
