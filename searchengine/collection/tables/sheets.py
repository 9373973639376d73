"""Finds the header and the rows of a CSV, TSV or Excel file, as people save them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from searchengine.errors import SearchEngineError
from searchengine.text.encoding import decode_text

# A million photos with five captions each come to about 500 MB.
MAX_TABLE_BYTES = 1 << 30
_LINES_ABOVE_HEADER = 50
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}
_SAVE_AGAIN = "save it as CSV or as an .xlsx workbook."

Record = tuple[int, list[str]]  # the line on which a row starts, and its cells
# How many of a row's cells name a column that the reader wants; 0 if it cannot be the header.
HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    records: Iterator[Record]  # below the header, without blank rows
    delimiter: str  # empty in a workbook
    encoding: str
    layout: str  # how the file was understood, in words
    doubt: str | None = None  # what became of a workbook's other tables


def open_sheet(
    path: Path,
    score: HeaderScore,
    wanted: str,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Sheet:
    """`wanted` ends the sentence "... needs" for a file that has no header."""
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise SearchEngineError(_too_large())
        data = path.read_bytes()
    except OSError as error:
        raise SearchEngineError(f"it cannot be read: {error.strerror}.") from error
    is_workbook = data.startswith(b"PK\x03\x04")
    readings = _workbook_readings(data, sheet) if is_workbook else _text_readings(data, encoding)
    tables, widest = dict[str, Sheet](), list[str]()
    for reading in readings:
        widest = max([widest, *(list(filter(None, cells)) for _, cells in reading.top)], key=len)
        scores = [score(cells) for _, cells in reading.top]
        if any(scores):
            tables[reading.description] = reading.headed_by(scores.index(max(scores)))
    if tables:
        best = max(tables.values(), key=lambda table: score(table.header))
        return _with_like_sheets(best, tables) if is_workbook and len(tables) > 1 else best
    if not widest:
        raise SearchEngineError("it is empty: save or export it again.")
    found = ", ".join(cell[:30] for cell in widest[:12])
    raise SearchEngineError(f"its columns seem to be [{found}], but it needs {wanted}.")


class _Reading(NamedTuple):
    """One way to read a file: with one of the delimiters, or from one of its sheets."""

    description: str
    top: list[Record]
    records: Iterator[Record]
    delimiter: str = ""
    encoding: str = "utf-8"

    def headed_by(self, position: int) -> Sheet:
        (line, header), below = self.top[position], islice(self.records, position + 1, None)
        layout = f"{self.description}, header on line {line}"
        return Sheet(header, below, self.delimiter, self.encoding, layout)


def _with_like_sheets(best: Sheet, tables: dict[str, Sheet]) -> Sheet:
    """A catalogue often has a sheet for each year or box, all under one header."""
    alike = [name for name, table in tables.items() if table.header == best.header]
    others = [name for name in tables if name not in alike]
    left_out = f", and not {', '.join(others)}, for want of the same header" if others else ""
    doubt = f"read {', '.join(alike)}{left_out}; --sheet chooses one."
    records = chain.from_iterable(tables[name].records for name in alike)
    return replace(best, records=records, doubt=doubt)


def _text_readings(data: bytes, encoding: str | None) -> Iterator[_Reading]:
    try:
        text, encoding = (data.decode(encoding), encoding) if encoding else decode_text(data)
    except (LookupError, UnicodeError) as error:
        raise SearchEngineError(f"it is not in {encoding}: give another --encoding.") from error
    if "\0" in text[:20] or text.startswith("%PDF"):
        raise SearchEngineError(f"it is not text in {encoding}: give --encoding, or {_SAVE_AGAIN}")
    text = text.removeprefix("\ufeff")
    csv.field_size_limit(1 << 24)
    for delimiter, name in _DELIMITERS.items():
        top = list(islice(_records(text[: 1 << 20], delimiter, False), _LINES_ABOVE_HEADER))
        yield _Reading(
            f"{name} between columns", top, _records(text, delimiter, True), delimiter, encoding
        )


def _records(text: str, delimiter: str, strict: bool) -> Iterator[Record]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SearchEngineError(
            f"line {line} has a quotation mark that does not enclose a whole cell: "
            "close it or remove it."
        ) from error


def _workbook_readings(data: bytes, name: str | None) -> Iterator[_Reading]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                raise SearchEngineError(_too_large())
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise SearchEngineError(f"it is not an Excel workbook: {_SAVE_AGAIN}") from error
    sheets = [
        sheet
        for sheet in book.worksheets
        if (sheet.title.casefold() == name.casefold() if name else sheet.sheet_state == "visible")
    ]
    if not sheets:
        raise SearchEngineError(f"it has no sheet {name}, only {', '.join(book.sheetnames)}.")
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would drop rows
        top = list(islice(_sheet_records(sheet), _LINES_ABOVE_HEADER))
        yield _Reading(f"sheet {sheet.title}", top, _sheet_records(sheet))


def _sheet_records(sheet: Any) -> Iterator[Record]:
    try:
        for line, row in enumerate(sheet.iter_rows(), 1):
            if any(cells := [_shown(cell) for cell in row]):
                yield line, cells
    except (zipfile.BadZipFile, SyntaxError, ValueError) as error:
        raise SearchEngineError(f"its sheet {sheet.title} is damaged: {_SAVE_AGAIN}") from error


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, so that 1962.10 and 0042 keep their zeros."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if digits := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format):
            return f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
        return f"{value:.15g}"
    return "" if value is None else str(value).strip().removesuffix(" 00:00:00")


def _too_large() -> str:
    return f"it holds more than {MAX_TABLE_BYTES >> 30} GB: split it into several tables."
