"""A thesaurus as a table: a row a word, with its broader words, its synonyms and its kind."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import get_args

from searchengine.collection.tables.columns import find_column, find_columns
from searchengine.collection.tables.sheets import even_records, open_sheet
from searchengine.collection.tables.spreadsheet_text import csv_lines
from searchengine.collection.thesauri.entries import Entry
from searchengine.errors import SearchEngineError
from searchengine.text.words import Kind, tidy, word_key

_WORD = "word words term terms keyword keywords descriptor subject label name".split()
_PREFERRED = "preferred preferredword preferredterm preflabel use into".split()
_BROADER = "broader broaderword broaderwords broaderterm broaderterms bt parent parents".split()
_NARROWER = "narrower narrowerword narrowerwords narrowerterm narrowerterms nt children".split()
_SYNONYMS = (
    "synonyms synonym spellings spelling otherspellings variants variant usedfor usefor uf "
    "altlabel altlabels aliases alias nonpreferredterms"
).split()
_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}


def read(path: Path) -> list[Entry]:
    sheet = open_sheet(
        path, _score, "a column headed word, and may have broader, synonyms and kind"
    )
    word, preferred = find_column(sheet.header, _WORD), find_column(sheet.header, _PREFERRED)
    broader, narrower, synonyms = (
        find_columns(sheet.header, names) for names in (_BROADER, _NARROWER, _SYNONYMS)
    )
    kind = find_column(sheet.header, ["kind"])
    entries = []
    for line, cells in even_records(sheet, [*broader, *narrower, *synonyms]):
        names = [name for at in (word, preferred) if at is not None and (name := tidy(cells[at]))]
        if not names:
            if any(cells[at] for at in (*broader, *narrower, *synonyms)):
                raise SearchEngineError(f"line {line} has no word: fill it in, or remove the line.")
            continue
        path_to = [level for level in map(tidy, names[-1].split("|")) if level] or names
        entry = Entry(path_to[-1], _listed(cells, broader), names[:-1] + _listed(cells, synonyms))
        if kind is not None and cells[kind]:
            entry.kind = _kind(cells[kind], line)
        entries += [entry, *(Entry(child, [entry.word]) for child in _listed(cells, narrower))]
        entries += [Entry(child, [parent]) for parent, child in pairwise(path_to)]
    return entries


def write(entries: Sequence[Entry]) -> bytes:
    rows = (
        (each.word, _joined(each.broader), _joined(each.synonyms), each.kind or "", each.photos)
        for each in entries
    )
    return "".join(csv_lines(["word", "broader", "synonyms", "kind", "photos"], rows)).encode()


def _score(header: Sequence[str]) -> int:
    if find_column(header, _WORD + _PREFERRED) is None:
        return 0
    return len(find_columns(header, [*_WORD, *_PREFERRED, *_BROADER, *_NARROWER, *_SYNONYMS]))


def _kind(cell: str, line: int) -> Kind:
    if (kind := word_key(cell).rstrip(".")) not in _KINDS:
        raise SearchEngineError(
            f"line {line} has the kind “{cell[:30]}”: use one of {', '.join(_KINDS)}, or none."
        )
    return _KINDS[kind]


def _listed(cells: Sequence[str], columns: Sequence[int]) -> list[str]:
    return [word for at in columns for part in _parts(cells[at]) if (word := tidy(part))]


def _parts(cell: str) -> Iterator[str]:
    """Between semicolons, bars or line breaks. A comma may be a name's own."""
    for line in cell.splitlines():
        for part in next(csv.reader([line], delimiter=";", skipinitialspace=True), []):
            yield from part.split("|")


def _joined(words: Sequence[str]) -> str:
    cell = io.StringIO()
    csv.writer(cell, delimiter=";", lineterminator="").writerow(words)
    return cell.getvalue()
