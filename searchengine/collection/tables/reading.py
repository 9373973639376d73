"""Reads a table of files with their keywords, captions, dates and other fields."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from searchengine.collection.tables import columns
from searchengine.collection.tables.columns import is_blank
from searchengine.collection.tables.date_cells import DateColumns
from searchengine.collection.tables.file_cells import file_names, reveals_location
from searchengine.collection.tables.keyword_cells import LINES, SPACES, KeywordColumn
from searchengine.collection.tables.labels import disqualifying_cells
from searchengine.collection.tables.layout import Layout
from searchengine.collection.tables.options import TableOptions
from searchengine.collection.tables.sheets import Sheet, even_records, naming_the_table, open_sheet
from searchengine.errors import SearchEngineError
from searchengine.progress import Progress
from searchengine.text.boilerplate import is_boilerplate
from searchengine.text.dates import DateSpan
from searchengine.text.fields import Field, field_name, short_heading
from searchengine.text.numbers import counted
from searchengine.text.words import Keyword, merged, tidy

_ROWS_TRIED = 50_000
"""So many rows, spread over the table, show which column names the photos."""
_OUR_EXPORTS = ({"path", "word", "source"}, {"keywords", "added", "removed"})
_VALUES = re.compile(r"\|\||\^\^")  # between the values of one field, in DSpace and Omeka
_PARAGRAPH = re.compile(r"</?(?:p|div|br)\b[^<>]*>")


class Row(NamedTuple):
    """What a table says of one file. A line that names several files gives a row for each."""

    line: int
    file: str  # as the table spells it
    keywords: tuple[Keyword, ...] = ()
    caption: str | None = None
    date: DateSpan | None = None
    fields: tuple[Field, ...] = ()


def read_table(
    path: Path, options: TableOptions | None = None, progress: Progress | None = None
) -> list[Row]:
    table = Table(path, options)
    for doubt in table.doubts():
        (progress or Progress()).say(f"{path.name}: {doubt}")
    return table.rows()


def surviving_columns(path: Path, options: TableOptions, names: Sequence[str]) -> list[str]:
    """Those of the names that the table still has a column for."""
    with naming_the_table(path):
        header = _open(path, options).header if names else []
    return [name for name in names if columns.named_columns(header, name)]


class Table:
    """`fit` says how surely a name is that of a photo, and so which column holds the files."""

    def __init__(
        self,
        path: Path,
        options: TableOptions | None = None,
        fit: Callable[[str], int] = lambda _: 0,
        language: str | None = None,
    ) -> None:
        self._options = options = options or TableOptions()
        with naming_the_table(path):
            self._sheet = _open(path, options)
            self._header = header = self._sheet.header
            first = Layout(header, options)
            first.check()
            self._records = even_records(self._sheet, [*first.keywords, *first.captions])
            self._is_export = any(marks <= set(header) for marks in _OUR_EXPORTS)
            self._layout = self._settled_layout(fit)
            self._not_keywords = self._drop_labels()
            self._dates = DateColumns(
                [cells for _, cells in self._records],
                self._layout.dates,
                self._layout.date_limits,
                options.date_order,
                language,
            )
            self._splitters = {
                at: KeywordColumn.of(
                    header[at], self._column(at), kind, options.keyword_separator, self._is_export
                )
                for at, kind in self._layout.keywords.items()
            }
        self._fields = self._field_columns()

    def rows(self) -> list[Row]:
        layout, rows = self._layout, []
        own = {at for group in layout.own.values() for at in group}
        shared = [at for at in self._fields if at not in own]
        source = columns.find_column(self._header, ["source"]) if self._is_export else None
        for line, cells in self._records:
            keywords, caption, date = (
                self._keywords(cells),
                self._caption(cells),
                self._dates.date(cells),
            )
            if source is not None and cells[source] in ("correction", "folder", "caption"):
                keywords = tuple(replace(word, source=cells[source]) for word in keywords)
            fields = self._fields_of(cells, shared)
            folder = "" if layout.folder is None else cells[layout.folder]
            names = {name: at for at in layout.files for name in file_names(cells[at], folder)}
            for name, at in (names or {"": -1}).items():
                alone = self._fields_of(cells, layout.own[at]) if at in layout.own else ()
                rows.append(Row(line, name, keywords, caption, date, fields + alone))
        return rows

    def summary(self) -> str:
        """Which columns were taken for what, in a sentence."""
        uses = defaultdict(list)
        for at, heading in enumerate(self._header):
            for use in self._uses(at):
                uses[use].append(short_heading(heading))
        others = {self._fields[at].name for at in self._fields if not self._uses(at)}
        parts = [f"{use} from {', '.join(dict.fromkeys(names))}" for use, names in uses.items()]
        if others:
            parts.append(counted(len(others), "other field"))
        private = (self._header[at] for at, field in self._fields.items() if field.private)
        if hidden := [h for h in dict.fromkeys(private) if short_heading(h) not in uses["files"]]:
            parts.append(f"private: {', '.join(map(short_heading, hidden))}")
        return "; ".join(parts) + "."

    def description(self) -> list[str]:
        """How the table is understood, a line a fact, for a dry run."""
        sheet = self._sheet
        reading = f"{counted(len(self._records), 'row')} in {sheet.encoding}, {sheet.layout}"
        uses = (f"{name}: {self._use(at)}" for at, name in enumerate(self._header) if name)
        return [reading, *dict.fromkeys(uses), *self.doubts()]

    def doubts(self) -> Iterator[str]:
        """What the user should check, since it was guessed or left out."""
        if self._sheet.doubt:
            yield self._sheet.doubt
        if sample := self._guessed_text():
            yield (
                f'read as {self._sheet.encoding}. If "{sample}" looks wrong, '
                "save it as UTF-8 or name its encoding with --encoding."
            )
        for heading, count in self._not_keywords.items():
            yield (
                f"predictions and labels marked absent are not keywords, so by its {heading} "
                f"column the words of {counted(count, 'row')} do not count."
            )
        yield from (splitter.doubt for splitter in self._splitters.values() if splitter.doubt)
        things = [self._column(at) for at, kind in self._layout.keywords.items() if not kind]
        if not any(map(any, things)):
            yield "no keywords were found; if a column has them, name it with --keyword-column."
        elif code := next((c for cells in things for c in cells[:9] if c.startswith("/m/")), None):
            yield f'labels such as "{code[:20]}" are codes: replace them with their names.'
        yield from self._dates.doubts()

    def _settled_layout(self, fit: Callable[[str], int]) -> Layout:
        """Exports have columns for all that their program knows, and most are empty."""
        width, records = range(len(self._header)), self._records
        empty = [at for at in width if not any(cells[at] for _, cells in records)]
        layout = Layout(self._header, self._options, empty)
        tried = records[:: 1 + len(records) // _ROWS_TRIED]

        def column_fit(at: int, numbers: bool) -> int:
            names = {name for _, cells in tried for name in file_names(cells[at][:2000])}
            return sum(fit(name) for name in names if numbers or not name.isdigit())

        layout.choose_files(column_fit)
        if not layout.files:
            raise SearchEngineError(
                f"none of its columns [{', '.join(filter(None, self._header))}] names the photos: "
                "say which should with --file-column."
            )
        return layout

    def _drop_labels(self) -> Counter[str]:
        """Takes out the words that are not a person's, and counts the rows by what showed it."""
        layout, counts, kept = self._layout, Counter[str](), []
        marks = disqualifying_cells(self._header, self._column) if layout.keywords else {}
        for line, cells in self._records:
            if (marked := next((at for at in marks if cells[at] in marks[at]), None)) is not None:
                counts[self._header[marked]] += 1
                if not layout.captions:
                    continue
                cells = ["" if at in layout.keywords else cell for at, cell in enumerate(cells)]
            kept.append((line, cells))
        self._records = kept
        return counts

    def _field_columns(self) -> dict[int, Field]:
        """Each column that is kept, as a field with no value."""
        layout, fields = self._layout, {}
        for at, heading in enumerate(self._header):
            role = layout.role(at)
            # An export's other columns describe this index, or one word, and not the photo.
            if not field_name(heading) or at in layout.skipped or (self._is_export and not role):
                continue
            private = (
                role == "file"
                or at in layout.private
                or columns.is_private(heading)
                or (role != "caption" and reveals_location("\n".join(set(self._column(at)))))
            )
            fields[at] = Field(field_name(heading), "", role, private)
        return fields

    def _fields_of(self, cells: list[str], positions: Iterable[int]) -> tuple[Field, ...]:
        return tuple(
            field
            for at in positions
            if cells[at] and at in self._fields
            for field in _cell_fields(self._fields[at], cells[at])
        )

    def _keywords(self, cells: list[str]) -> tuple[Keyword, ...]:
        return merged(
            word for at, each in self._splitters.items() for word in each.keywords(cells[at])
        )

    def _caption(self, cells: list[str]) -> str | None:
        written = (cells[at] for at in self._layout.captions)
        caption = next(
            (text for text in written if not (is_blank(text) or is_boilerplate(text))), ""
        )
        return " ".join(_values(caption)) or None

    def _uses(self, at: int) -> list[str]:
        layout = self._layout
        kind = layout.keywords.get(at) or ""
        uses = {
            "files": at in layout.files,
            "folders": at == layout.folder,
            "identifiers": at in layout.identifiers,
            {"person": "people", "place": "places"}.get(kind, "keywords"): at in layout.keywords,
            "captions": at in layout.captions,
            "dates": at in layout.dates or at in layout.date_limits,
        }
        return [use for use, holds in uses.items() if holds]

    def _use(self, at: int) -> str:
        if splitter := self._splitters.get(at):
            if splitter.separator == LINES:
                return f"{self._uses(at)[-1]}, not split at commas"
            between = "spaces" if splitter.separator == SPACES else repr(splitter.separator)
            return f"{self._uses(at)[-1]}, separated by {between}"
        if uses := self._uses(at):
            return " and ".join(uses)
        if field := self._fields.get(at):
            return f"the {'private ' if field.private else ''}field {field.name}"
        return "left out"

    def _guessed_text(self) -> str | None:
        """Some text that depends on an encoding which could only be guessed."""
        if self._options.encoding or self._sheet.encoding.lower().startswith("utf"):
            return None
        words = (word for _, cells in self._records for cell in cells for word in cell.split(";"))
        return next((word.strip()[:60] for word in words if not word.isascii()), None)

    def _column(self, at: int) -> list[str]:
        return [cells[at] for _, cells in self._records]


def _open(path: Path, options: TableOptions) -> Sheet:
    def score(cells: Sequence[str]) -> int:
        return Layout(cells, options).score

    return open_sheet(path, score, _needs(options), options.encoding, options.sheet)


@lru_cache(maxsize=1 << 14)  # most columns repeat a few values, which their rows then share
def _cell_fields(column: Field, cell: str) -> list[Field]:
    return [Field(column.name, value, column.role, column.private) for value in _values(cell)]


def _values(cell: str) -> Sequence[str]:
    if _PARAGRAPH.match(cell):  # as Omeka's editor stores text
        cell = html.unescape(re.sub(r"<[^<>]*>", "", _PARAGRAPH.sub(" ", cell)))
    values = _VALUES.split(cell) if "||" in cell or "^^" in cell else [cell]
    return [value for value in map(tidy, values) if value]


def _needs(options: TableOptions) -> str:
    usual = "a header with a column of files and one of keywords, captions or other fields"
    if named := options.named_columns():
        return f"{usual}, and the columns that were named ({', '.join(named)})"
    return f"{usual}: call them file and keywords, or use --file-column and --keyword-column"
