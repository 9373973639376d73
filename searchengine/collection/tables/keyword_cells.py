"""How the cells of a column become keywords."""

import csv
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from searchengine.collection.tables.columns import column_key, is_blank
from searchengine.errors import SearchEngineError
from searchengine.text.words import Keyword, Kind, path_keywords, tidy

LINES, SPACES = "\n", " "
# These are never part of a keyword: DSpace's bars, Omeka's carets and the CJK comma of lists.
_ALWAYS = re.compile(r"\|\||\^\^|[、､\n\r\v\x1d]")
# Each separator in every script.
_MARKS = {";": "[;；؛\u037e፤]", "|": "[|｜]", ",": "[,，،፣]"}
# What a comma does not part: "Curie, Marie, 1867-1934", "World War, 1939-1945", "Ayr (Ohio, USA)".
_ONE_ENTRY = re.compile(
    r"\([^()]*\)|\b[^\W\d]+, [^\W\d][^,;|]{0,40}, \d{4}-(?:\d{4})?|, (?:\d{4}-|[JS]r\b\.?)"
)
_PYTHON_LIST = re.compile(r"""\[\s*(['"]).*['"]\s*\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_SPACED = re.compile(r'"([^"]*)"|(\S+)')
_AUTHORITY = re.compile(r"::[^:]+::-?\d+$")  # DSpace's id and confidence, after the word
_MACHINE_TAG = re.compile(r"\w+:\w+=")  # Flickr's "geo:lat=54.3"
_ENTITY = re.compile(r"&(?:amp|quot|apos|nbsp|[lg]t|#\d{2,6}|[A-Za-z](?:acute|grave|uml));")
_SENTENCE = re.compile(r"\b(?:a|an|the|of|in|on|at|and|with)\b")


@dataclass(frozen=True)
class KeywordColumn:
    """Splits the cells of one column, all at the same separator."""

    separator: str
    level_separator: str  # between the levels of a hierarchy
    kind: Kind | None = None
    literal: bool = False  # as our own exports write it, so that even "none" is a word
    doubt: str | None = None

    @classmethod
    def of(
        cls,
        heading: str,
        cells: Sequence[str],
        kind: Kind | None = None,
        separator: str | None = None,
        literal: bool = False,
    ) -> "KeywordColumn":
        key = column_key(heading)
        if key == "word":  # one a row, as our own exports have them
            return cls(separator or LINES, LINES, kind, literal=True)
        levels = "/" if key == "tagslist" else "|"
        if literal:
            return cls(";", LINES, kind, literal)
        if separator:
            return cls(separator, levels, kind)
        filled = [_unescaped(cell) for cell in cells if not is_blank(cell)]
        separator, doubt = _separator(heading, filled, kind)
        return cls(separator, levels, kind, doubt=doubt)

    def keywords(self, cell: str) -> list[Keyword]:
        if is_blank(cell) and not self.literal:
            return []
        return [word for entry in self._entries(cell) for word in _entry_keywords(self, entry)]

    def _entries(self, cell: str) -> list[str]:
        if self.literal and self.separator == ";":
            return next(csv.reader([tidy(cell)], delimiter=";", skipinitialspace=True), [])
        if self.literal:
            return cell.split(self.separator)
        cell = _unescaped(cell)
        if _PYTHON_LIST.fullmatch(cell):  # as a data frame writes a column of lists
            return [single or double for single, double in _QUOTED.findall(cell)]
        if self.separator == SPACES:
            return [phrase or word for phrase, word in _SPACED.findall(cell)]
        return [entry for line in _ALWAYS.split(cell) for entry in _split(line, self.separator)]


def _unescaped(cell: str) -> str:
    """The semicolon of "salt &amp; pepper" parts nothing."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell) if "&" in cell else cell


def _split(text: str, separator: str) -> list[str]:
    if separator == ",":
        text = _ONE_ENTRY.sub(lambda kept: kept[0].replace(",", "\0"), text.replace("\0", ""))
        return [entry.replace("\0", ",") for entry in _pattern(",").split(text)]
    return _pattern(separator).split(text)


@cache
def _pattern(separator: str) -> re.Pattern[str]:
    return re.compile(_MARKS.get(separator, re.escape(separator)))


@lru_cache(maxsize=1 << 16)  # a vocabulary is far smaller than its table
def _entry_keywords(column: KeywordColumn, entry: str) -> list[Keyword]:
    entry = entry.strip()
    if column.literal:
        return path_keywords(entry.split(column.level_separator), column.kind)
    # "people" may be a head count, and "location" a pair of coordinates.
    if column.kind and not re.search(r"[^\W\d]{2}|[^\W\d\x00-\x7f]", entry):
        return []
    if (is_blank(entry) and not entry.isalpha()) or _MACHINE_TAG.match(entry):
        return []
    levels = _AUTHORITY.sub("", entry).replace("::", column.level_separator)
    return path_keywords(levels.split(column.level_separator), column.kind)


def _separator(heading: str, cells: Sequence[str], kind: Kind | None) -> tuple[str, str | None]:
    """The first separator that the column uses, since commas also occur inside keywords."""
    lines = [line for cell in cells for line in _ALWAYS.split(cell)]
    comma_lists = [line for line in lines if line.count(",") > 1 and len(_split(line, ",")) > 2]
    for mark in ";" if column_key(heading) == "hierarchicalsubject" else ";|":
        if with_it := sum(bool(_pattern(mark).search(line)) for line in lines):
            others = [line for line in comma_lists if mark not in line and "--" not in line]
            if len(others) > 3 * with_it:
                raise SearchEngineError(
                    f'the column {heading} has commas between keywords ("{others[0][:60]}") but '
                    f'also "{mark}": use one of them throughout, or name it with '
                    "--keyword-separator."
                )
            return mark, None
    is_listed = len(lines) > len(cells)
    if not (with_commas := [line for line in lines if len(_split(line, ",")) > 1]):
        return (LINES, None) if is_listed else _spaces(heading, cells, kind)
    has_headings = heading.lower().startswith("dc.") or any("--" in line for line in with_commas)
    if has_headings or (is_listed and not comma_lists):
        return LINES, None
    if kind == "person" and not comma_lists and _are_inverted_names(lines):
        return LINES, (
            f'"{with_commas[0][:60]}" in {heading} is taken as one name; '
            "if it is two, add --keyword-separator ,"
        )
    return ",", None


def _are_inverted_names(cells: Sequence[str]) -> bool:
    """Whether they are "Curie, Marie", and not "Marie Curie, Pierre Curie" or "Marie, Pierre"."""
    names = [[part.strip() for part in _split(cell, ",")] for cell in cells]
    pairs = [name for name in names if len(name) == 2]
    alone = {name[0] for name in names if len(name) == 1}
    surnames, given = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    whole = sum(all(" " in part for part in pair) and pair[0][0].isupper() for pair in pairs)
    return 2 * (whole + len(given & (alone | surnames))) < len(pairs)


def _spaces(heading: str, cells: Sequence[str], kind: Kind | None) -> tuple[str, str | None]:
    """Flickr's tags stand between spaces, and are in lower case or have phrases in quotes."""
    lists = [
        cell
        for cell in cells
        if re.search(r'"\S[^"]* [^"]*" | "\S[^"]* [^"]*"', cell)
        or (cell.count(" ") > 1 and not _SENTENCE.search(cell) and "--" not in cell)
    ]
    if kind or 2 * len(lists) < len(cells) or not lists:
        return ";", None
    sample = f'"{lists[0][:60]}" in {heading}'
    if column_key(heading).endswith("tags") and all(c.islower() or '"' in c for c in lists):
        return SPACES, f"{sample} is split at its spaces; if it is one, add --keyword-separator ';'"
    return ";", f"{sample} is taken as one keyword; if it is several, add --keyword-separator ' '"
