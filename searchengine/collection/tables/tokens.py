"""Reads ready-made blobs: a table of images with their blob numbers and keywords."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from searchengine.collection.tables import columns
from searchengine.collection.tables.columns import find_column, is_blank
from searchengine.collection.tables.keyword_cells import KeywordColumn
from searchengine.collection.tables.sheets import even_records, naming_the_table, open_sheet
from searchengine.errors import SearchEngineError
from searchengine.text.words import Keyword, merged, tidy

# The tables are sized by the largest number. Published token sets use a few hundred.
MAX_BLOB = 99_999
MAX_REGIONS = 255  # an image's regions are counted in one byte
_BLOB_NAMES = ["blobs", "blob", "blobids", "tokens"]


class TokenRow(NamedTuple):
    image: str
    blobs: tuple[int, ...]
    keywords: tuple[Keyword, ...]


def read_tokens(path: Path) -> list[TokenRow]:
    """A row an image. The rows of an image that has several are added together."""
    with naming_the_table(path):
        sheet = open_sheet(path, _score, "a header with the columns image, blobs and keywords")
        image, blobs, keywords = (at or 0 for at in _positions(sheet.header))
        records = even_records(sheet, [keywords])
        splitter = KeywordColumn.of(sheet.header[keywords], [row[keywords] for _, row in records])
        rows: dict[str, TokenRow] = {}
        for line, cells in records:
            if all(map(is_blank, cells)):
                continue
            if not (name := tidy(cells[image])):
                raise SearchEngineError(f"line {line} has no image name: give it one.")
            before = rows.get(name, TokenRow(name, (), ()))
            words = merged([*before.keywords, *splitter.keywords(cells[keywords])])
            rows[name] = TokenRow(name, before.blobs + _blobs(cells[blobs], line), words)
            if len(rows[name].blobs) > MAX_REGIONS:
                raise SearchEngineError(
                    f"line {line} gives {name} {len(rows[name].blobs):,} blobs, and an image can "
                    f"have {MAX_REGIONS}: keep its largest regions."
                )
        if not any(row.blobs for row in rows.values()):
            raise SearchEngineError("no row has any blobs: list their numbers in the blobs column.")
        return list(rows.values())


def _positions(header: Sequence[str]) -> list[int | None]:
    roles = (columns.FILE_NAMES, _BLOB_NAMES, columns.KEYWORD_NAMES)
    return [find_column(header, names) for names in roles]


def _score(header: Sequence[str]) -> int:
    return int(None not in _positions(header))


def _blobs(cell: str, line: int) -> tuple[int, ...]:
    numbers = [] if is_blank(cell) else re.findall(r"[^\s,;|\[\]]+", tidy(cell))
    for number in numbers:
        if not re.fullmatch(r"\d{1,9}", number) or int(number) > MAX_BLOB:
            raise SearchEngineError(
                f"line {line} has the blob {number[:20]!r}: "
                f"use whole numbers from 0 to {MAX_BLOB:,}, with spaces between them."
            )
    return tuple(map(int, numbers))


def token_picture(row: TokenRow) -> tuple[str, int]:
    return hashlib.sha256(repr((row.image, row.blobs)).encode()).hexdigest()[:32], 1
