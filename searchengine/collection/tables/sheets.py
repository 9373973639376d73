"""Finds the header and the rows of a CSV, TSV or Excel file, as people save them."""

import csv
import io
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from searchengine.collection.tables.spreadsheet_text import unguarded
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
    found = ", ".join(cell[:100] for cell in widest[:30])
    raise SearchEngineError(f"its columns seem to be [{found}], but it needs {wanted}.")


@contextmanager
def naming_the_table(path: Path) -> Iterator[None]:
    try:
        yield
    except SearchEngineError as error:
        raise SearchEngineError(f"{path} was not read because {error}") from error


def even_records(sheet: Sheet, open_ended: Sequence[int | None]) -> list[Record]:
    """The rows, each as wide as the header.

    A hand-typed row has more cells than that when its keywords or caption hold the delimiter. If
    they are in the last column, which must be one of `open_ended`, nothing is in doubt.
    """
    width = len(sheet.header)
    last = max(at for at, heading in enumerate(sheet.header) if heading)
    records = []
    for line, cells in sheet.records:
        if cells == sheet.header:  # tables pasted one under another
            continue
        if last in open_ended and any(cells[last + 1 :]) and (last + 1 == width or cells[width:]):
            between = sheet.delimiter if sheet.delimiter in (",", "|") else ";"
            cells = [*cells[:last], f"{between} ".join(filter(None, cells[last:]))]
        elif sheet.delimiter and any(cells[width:]):
            raise SearchEngineError(
                f"line {line} has {len(cells)} cells and the header has {width}: put quotation "
                f"marks around a cell that contains {sheet.delimiter!r}."
            )
        records.append((line, [*map(unguarded, cells[:width]), *[""] * (width - len(cells))]))
    return records


class _Reading(NamedTuple):
    """One way to read a file: with one of the delimiters, or from one of its sheets."""

    description: str
    top: list[Record]
    records: Iterator[Record]
    delimiter: str = ""
    encoding: str = "UTF-8"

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
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SearchEngineError(f"it is an older or an encrypted Excel workbook: {_SAVE_AGAIN}")
    if "\0" in text[:20] or text.startswith("%PDF"):
        raise SearchEngineError(f"it is not text in {encoding}: give --encoding, or {_SAVE_AGAIN}")
    text, encoding = text.removeprefix("\ufeff"), "UTF-8" if data.isascii() else encoding
    csv.field_size_limit(1 << 24)
    for delimiter, name in _DELIMITERS.items():
        top = list(islice(_records(text[: 1 << 20], delimiter, False), _LINES_ABOVE_HEADER))
        yield _Reading(
            f"{name} between columns", top, _records(text, delimiter, True), delimiter, encoding
        )


def _records(text: str, delimiter: str, strict: bool) -> Iterator[Record]:
    if strict and '"' in text and (delimiter == "\t" or not _is_well_quoted(text, delimiter)):
        text = _with_quotes_as_text(text, delimiter)
    reader = _reader(text, delimiter, strict)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]) and not cells[0].startswith("```"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SearchEngineError(
            f"line {line} has a quotation mark that does not enclose a whole cell: "
            "close it or remove it."
        ) from error


def _reader(text: str, delimiter: str, strict: bool) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _is_well_quoted(text: str, delimiter: str) -> bool:
    try:
        deque(_reader(text, delimiter, True), maxlen=0)
    except csv.Error:
        return False
    return True


def _with_quotes_as_text(text: str, delimiter: str) -> str:
    """Encloses each cell that merely starts with a quotation mark: `"Old Bess" at the mill`."""
    ends = re.escape(delimiter) + r"\r\n"
    inside = r'(?:[^"]|"")*+'
    if delimiter == "\t":
        # Such tables often quote nothing, so two stray marks must not swallow the rows between.
        inside = r'(?:(?:[^"\t]|"")*+|(?:[^"\r\n]|"")*+)'
    cell = re.compile(rf'(?<![^{ends}]) *+(?:("{inside}") *(?![^{ends}])|("[^{ends}]*))')

    def enclosed(found: re.Match[str]) -> str:
        if found[1] or (delimiter != "\t" and found[2].count('"') % 2):
            return found[1] or found[2]
        return '"' + found[2].replace('"', '""') + '"'

    return cell.sub(enclosed, text)


def _workbook_readings(data: bytes, name: str | None) -> Iterator[_Reading]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                raise SearchEngineError(_too_large())
            # openpyxl passes over a sheet that it cannot find, and stops before a checksum.
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except SearchEngineError:
        raise
    except Exception as error:  # damage surfaces as any error of zipfile, zlib, XML or openpyxl
        raise SearchEngineError(
            f"it is not an Excel workbook, or is damaged: {_SAVE_AGAIN}"
        ) from error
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
    except Exception as error:
        raise SearchEngineError(f"its sheet {sheet.title} is damaged: {_SAVE_AGAIN}") from error


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it, so that 1962.10 and 0042 keep their zeros."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if digits := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format):
            return f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
        return f"{value:.15g}"
    if isinstance(value, date):
        # A month that is typed into Excel is stored as its first day.
        shown = re.sub(r'\[.*?\]|".*?"', "", cell.number_format).lower()
        if "y" in shown and "d" not in shown:
            return f"{value.year}-{value.month:02}" if "m" in shown else str(value.year)
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "\r").strip()


def _too_large() -> str:
    return f"it holds more than {MAX_TABLE_BYTES >> 30} GB: split it into several tables."
