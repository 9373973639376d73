"""Reads a table of files with their keywords, captions and dates."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from searchengine.collection.tables import columns
from searchengine.collection.tables.columns import (
    KeywordColumn,
    find_column,
    find_columns,
    is_blank,
)
from searchengine.collection.tables.options import TableOptions
from searchengine.collection.tables.sheets import Record, Sheet, open_sheet
from searchengine.collection.tables.spreadsheet_text import unguarded
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.text.boilerplate import is_boilerplate
from searchengine.text.dates import DateSpan, cell_span, column_order
from searchengine.text.fields import Field, Role, field_name
from searchengine.text.words import Keyword, Kind, merged, tidy

_BELOW_ONE = re.compile(r"0?[.,]\d+|0|\d\d?(?:[.,]\d+)? ?%")  # as spreadsheets write it


class Row(NamedTuple):
    line: int
    file: str  # as the table spells it
    keywords: tuple[Keyword, ...] = ()
    caption: str | None = None
    date: DateSpan | None = None
    fields: tuple[Field, ...] = ()

    @property
    def taken_at(self) -> datetime | None:
        return self.date.taken_at if self.date else None


def read_table(
    path: Path, options: TableOptions | None = None, progress: Progress | None = None
) -> list[Row]:
    with naming_the_table(path):
        table = _Table(path, options or TableOptions())
        for doubt in table.doubts():
            (progress or Progress()).say(f"{path.name}: {doubt}")
        return table.rows()


def describe_table(path: Path, options: TableOptions | None = None) -> list[str]:
    """How the table is understood, a line a fact, for a dry run."""
    with naming_the_table(path):
        return _Table(path, options or TableOptions()).description()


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


class _Layout:
    """Where a header puts each thing. It is the header if `score` is above 0."""

    def __init__(self, header: Sequence[str], options: TableOptions) -> None:
        self._header = header
        self._lacks_named = False
        self.private = {at for name in options.private_columns for at in self._named(name)}
        self.skipped = {at for name in options.skip_columns for at in self._named(name)}
        self.file = self._one(options.file_column, columns.FILE_NAMES)
        self.folder = find_column(header, columns.FOLDER_NAMES)
        hidden = self.private | self.skipped
        self._header = header = ["" if at in hidden else name for at, name in enumerate(header)]
        self.identifier = self._one(options.identifier_column, columns.IDENTIFIER_NAMES)
        self.caption = self._one(options.caption_column, columns.CAPTION_NAMES)
        self.date = self._one(options.date_column, columns.DATE_NAMES)
        roles: list[tuple[Kind | None, Sequence[str], list[str]]] = [
            (None, options.keyword_columns, columns.KEYWORD_NAMES),
            ("person", options.person_columns, columns.PERSON_NAMES),
            ("place", options.place_columns, columns.PLACE_NAMES),
        ]
        self.keywords: dict[int, Kind | None] = {}
        for kind, named, usual in roles:
            found = [at for name in named for at in self._named(name)]
            self.keywords |= dict.fromkeys(found if named else find_columns(header, usual), kind)

    @property
    def score(self) -> int:
        others = {*self.keywords, self.caption, self.date} - {None, self.file}
        return 0 if self.file is None or self._lacks_named else len(others)

    def _one(self, name: str | None, usual: Sequence[str]) -> int | None:
        return next(iter(self._named(name)), None) if name else find_column(self._header, usual)

    def _named(self, name: str) -> list[int]:
        found = columns.named_columns(self._header, name)
        self._lacks_named |= not found
        return found


class _Table:
    def __init__(self, path: Path, options: TableOptions) -> None:
        self.options = options
        self.sheet = open_sheet(
            path,
            lambda cells: _Layout(cells, options).score,
            _needs(options),
            options.encoding,
            options.sheet,
        )
        self.layout = layout = _Layout(self.sheet.header, options)
        if not (layout.keywords or layout.caption is not None or options.date_column):
            found = ", ".join(filter(None, self.sheet.header))
            raise SearchEngineError(f"its columns are [{found}], but it needs {_needs(options)}.")
        self.records = even_records(self.sheet, [*layout.keywords, layout.caption])
        self.predictions = self._drop_predictions()
        cells = self._column(layout.date)
        order = options.date_order or column_order(cells)
        self.dates = {cell: cell_span(cell, order) for cell in dict.fromkeys(cells)}
        self.splitters = {
            at: KeywordColumn.of(
                self.sheet.header[at], self._column(at), kind, options.keyword_separator
            )
            for at, kind in layout.keywords.items()
        }

    def rows(self) -> list[Row]:
        dates = self._column(self.layout.date)
        return [
            Row(
                line,
                file,
                self._keywords(cells),
                _caption(caption),
                self.dates[date],
                self._fields(cells),
            )
            for (line, cells), file, caption, date in zip(
                self.records, self._files(), self._column(self.layout.caption), dates, strict=True
            )
        ]

    def description(self) -> list[str]:
        header, layout = self.sheet.header, self.layout
        roles = {layout.file: "files", layout.caption: "captions", layout.date: "dates"}
        roles.setdefault(layout.folder, "folders")
        for at, splitter in self.splitters.items():
            holds = {"person": "people", "place": "places"}.get(splitter.kind or "", "keywords")
            roles[at] = f"{holds}, separated by {splitter.separator!r}"
        uses = [f"{name}: {roles.get(at, 'not used')}" for at, name in enumerate(header) if name]
        reading = f"{len(self.records):,} rows in {self.sheet.encoding}, {self.sheet.layout}"
        return [reading, *uses, *self.doubts()]

    def doubts(self) -> Iterator[str]:
        """What the user should check, since it was guessed or left out."""
        if self.sheet.doubt:
            yield self.sheet.doubt
        if sample := self._guessed_text():
            yield (
                f'read as {self.sheet.encoding}. If "{sample}" looks wrong, '
                "save it as UTF-8 or name its encoding with --encoding."
            )
        if self.predictions:
            yield f"predictions are not keywords, so {self.predictions:,} of its rows do not count."
        if odd := [cell for cell, date in self.dates.items() if not (date or is_blank(cell))]:
            yield f'dates such as "{odd[0][:40]}" are left out: write them as 1962-10-23.'

    def _guessed_text(self) -> str | None:
        """Some text that depends on an encoding which could only be guessed."""
        if self.options.encoding or self.sheet.encoding.startswith("utf"):
            return None
        words = (word for _, cells in self.records for cell in cells for word in cell.split(";"))
        return next((word.strip()[:60] for word in words if not word.isascii()), None)

    def _column(self, at: int | None) -> list[str]:
        return ["" if at is None else cells[at] for _, cells in self.records]

    def _files(self) -> list[str]:
        names = zip(self._column(self.layout.folder), self._column(self.layout.file), strict=True)
        return [
            f"{folder}/{name}" if folder and name and not {"/", "\\"} & set(name) else name
            for folder, name in names
        ]

    def _fields(self, cells: list[str]) -> tuple[Field, ...]:
        layout = self.layout
        roles: dict[int | None, Role] = dict.fromkeys(layout.keywords, "keywords")
        roles |= {layout.file: "file", layout.folder: "file", layout.caption: "caption"}
        roles |= {layout.date: "date", layout.identifier: "identifier"}
        return tuple(
            Field(name, tidy(cell), roles.get(at), at in layout.private or roles.get(at) == "file")
            for at, (heading, cell) in enumerate(zip(self.sheet.header, cells, strict=True))
            if (name := field_name(heading)) and cell and at not in layout.skipped
        )

    def _keywords(self, cells: list[str]) -> tuple[Keyword, ...]:
        return merged(
            word for at, splitter in self.splitters.items() for word in splitter.keywords(cells[at])
        )

    def _drop_predictions(self) -> int:
        """In a table that `export` wrote, either of two columns is enough to tell them."""
        sources, probabilities = (
            self._column(find_column(self.sheet.header, [name]))
            for name in ("source", "probability")
        )
        self.records = [
            record
            for record, source, probability in zip(
                self.records, sources, probabilities, strict=True
            )
            if source not in ("model", "text model") and not _BELOW_ONE.fullmatch(probability)
        ]
        return len(sources) - len(self.records)


def _caption(cell: str) -> str | None:
    return None if is_blank(cell) or is_boilerplate(cell) else tidy(cell)


def _needs(options: TableOptions) -> str:
    named = [options.file_column, *options.keyword_columns, *options.person_columns]
    named += [*options.place_columns, options.caption_column, options.date_column]
    usual = "a header with a column of files and one of keywords or captions"
    if any(named):
        return f"{usual}, and the columns that were named ({', '.join(filter(None, named))})"
    return f"{usual}: call them file and keywords, or use --file-column and --keyword-column"
