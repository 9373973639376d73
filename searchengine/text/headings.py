"""Library subject headings, such as `Horses--Ohio--1920-1930.`, taken apart."""

import re

from searchengine.text.inflection import without_full_stop
from searchengine.text.words import Keyword, word_key

# Word processors make a dash of the two hyphens.
_SUBDIVISION = re.compile(r"\s*(?:-{2,3}|—)\s*")
# These subdivisions say what kind of document it is, and not what it shows.
_FORMS = frozenset(
    "photographs|photograph collections|pictorial works|postcards|history|slides|negatives"
    "|illustrations|views|biography|social life and customs|description and travel".split("|")
)


def heading_parts(text: str) -> list[str]:
    """Any other keyword is its own only part."""
    parts = _SUBDIVISION.split(text)
    if len(parts) < 2 or not all(any(map(str.isalnum, part)) for part in parts):
        return [text]
    return [*parts[:-1], without_full_stop(parts[-1])]


def split_heading(keyword: Keyword) -> list[Keyword]:
    """What the source says of the heading holds for its first part."""
    first, *subdivisions = heading_parts(keyword.text)
    if not subdivisions:
        return [keyword]
    return [Keyword(first, keyword.kind, keyword.parents)] + [
        Keyword(part, "workflow" if word_key(part) in _FORMS else None) for part in subdivisions
    ]
