"""The query language's grammar. It knows no vocabulary; `reading` gives the words their meaning."""

import dataclasses
import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import lark

from searchengine.errors import SearchEngineError

MAX_QUERY = 2000
MAX_NESTING = 20

_GRAMMAR = r"""
?start: any
?any: all (_OR all)*
all: part (AND? part)*
?part: _NOT part -> without
     | "(" any ")"
     | TERM -> term

_OR.2: /OR(?![^\s()"])/
AND.2: /AND(?![^\s()"])/
_NOT.2: /NOT(?![^\s()"])|[-‐‑‒–—−](?=[^-‐‑‒–—−\s)])/
TERM: /([^\s()":]+:)?"(\\.|[^"\\])*"(:[a-zA-Z]+)?|[^\s()"]+/
%ignore /\s+/
"""
_QUOTED = re.compile(r'(?:([^":]+):)?"(.*)"(?::(\w+))?', re.DOTALL)
_OPERATORS = ("AND", "OR", "NOT")
_UNPRINTABLE = re.compile("[\\x00\\ud800-\\udfff]")


class QueryError(SearchEngineError):
    """A query that cannot be read. `suggestion` is one that can."""

    def __init__(self, message: str, suggestion: str | None = None) -> None:
        super().__init__(message)
        self.suggestion = suggestion


@dataclass(frozen=True)
class Typed:
    """A term as it was typed: `text`, `"text"`, `field:"text"` or `"text":place`."""

    text: str
    quoted: bool = False
    field: str | None = None
    place: str | None = None
    after_and: bool = dataclasses.field(default=False, compare=False)
    """AND was spelled out before it, so it makes no phrase with the term before."""


@dataclass(frozen=True)
class AllOf:
    parts: tuple[object, ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[object, ...]


@dataclass(frozen=True)
class Without:
    part: object


class _Builder(lark.Transformer[lark.Token, object]):
    def any(self, parts: list[object]) -> AnyOf:
        return AnyOf(tuple(parts))

    def all(self, parts: list[object]) -> AllOf:
        # Of the grammar's tokens, only AND is still here.
        return AllOf(
            tuple(
                replace(part, after_and=True)
                if isinstance(part, Typed) and isinstance(before, lark.Token)
                else part
                for before, part in pairwise([None, *parts])
                if not isinstance(part, lark.Token)
            )
        )

    def without(self, parts: list[object]) -> Without:
        return Without(parts[0])

    def term(self, tokens: list[lark.Token]) -> Typed:
        if quoted := _QUOTED.fullmatch(tokens[0]):
            field, text, place = quoted.groups()
            return Typed(re.sub(r'\\(["\\])', r"\1", text), True, field, place)
        return Typed(str(tokens[0]))


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def parse(query: str) -> object:
    """A tree of AllOf, AnyOf and Without over Typed. The empty query is an empty AllOf."""
    if len(query) > MAX_QUERY:
        raise QueryError(f"A query may have {MAX_QUERY:,} characters; this has {len(query):,}.")
    query = _UNPRINTABLE.sub(" ", query)
    if not query.strip():
        return AllOf(())
    try:
        # Phones type curly quotes. Those inside straight ones belong to the word.
        tree = _parser().parse(query if '"' in query else re.sub("[“”„«»]", '"', query))
    except lark.UnexpectedInput as error:
        plain = re.sub(r'[()"“”„«»]|\b(OR|AND|NOT)\b', " ", query).split()
        suggestion = " ".join(word for word in plain if word.strip("-"))
        raise QueryError(_explain(query, error), suggestion or None) from None
    _check_depth(tree, 0)
    return tree


def quote(word: str) -> str:
    """The query that finds exactly this word."""
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'


def as_typed(word: str) -> str:
    """The word as a person would type it: in quotes only if it needs them."""
    return word if re.fullmatch(r"\w[\w'.-]*", word) and word not in _OPERATORS else quote(word)


def _explain(query: str, error: lark.UnexpectedInput) -> str:
    if isinstance(error, lark.UnexpectedCharacters):
        return "A quotation mark is not closed."
    if query.count("(") != query.count(")"):
        return "The parentheses do not pair up."
    return "OR and AND need a word on each side, and NOT and parentheses need one to hold."


def _check_depth(node: object, depth: int) -> None:
    if depth > 2 * MAX_NESTING:
        raise QueryError(f"A query may nest {MAX_NESTING} levels deep.")
    if isinstance(node, Without):
        _check_depth(node.part, depth + 1)
    elif isinstance(node, AllOf | AnyOf):
        for part in node.parts:
            _check_depth(part, depth + 1)
