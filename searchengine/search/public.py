"""Reads the query that says which photos are public. Where it is in doubt, none are."""

from dataclasses import replace

from searchengine.arrays import Array
from searchengine.search.advice import reading_of
from searchengine.search.evidence import Confidence
from searchengine.search.filters import Filter
from searchengine.search.matching import Matcher
from searchengine.search.postings import Postings
from searchengine.search.reading import Reader
from searchengine.search.syntax import AllOf, AnyOf, QueryError
from searchengine.search.terms import OrNamed, Term, leaves
from searchengine.search.vocabulary import Vocabulary


def public_image_ids(postings: Postings, vocabulary: Vocabulary, query: str) -> Array:
    """Raises `QueryError` if a word or a field has gone, or an exclusion excludes nothing: a
    renamed folder or keyword would otherwise publish all that it held back."""
    tree = Reader(vocabulary, postings.text, has_text_model=False, strict=True).read(query)

    def rows(node: object) -> Array:
        return Matcher(postings, vocabulary, node, Confidence()).found.rows

    for leaf, negated in leaves(tree):
        if reading_of(leaf, negated, vocabulary, postings.text).read_as == "unknown":
            raise QueryError(f"“{leaf.text}” is not a word of this collection.")
        if not negated or (isinstance(leaf, Filter) and leaf.is_state):
            continue
        if not len(rows(replace(leaf, guessed=False) if isinstance(leaf, Term) else leaf)):
            raise QueryError(f"No photo has “{leaf.text}”, so it holds nothing back.")
    return postings.image_ids[rows(_strict(tree))]


def _strict(node: object) -> object:
    """`rights:cleared` does not publish "to be cleared" where some photo has just "cleared"."""
    match node:
        case Filter(field=str()):
            return replace(node, exact=True)
        case AllOf(parts) | AnyOf(parts):
            return type(node)(tuple(map(_strict, parts)))
        case OrNamed(part):
            return _strict(part)
    return node
