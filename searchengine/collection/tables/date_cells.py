"""How the cells of a table's date columns become one date a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from searchengine.collection.tables.columns import is_blank
from searchengine.text.dates import DateOrder, DateSpan, cell_span, column_order, parse_span
from searchengine.text.words import tidy

_YEAR_AND = re.compile(r"\b(\d{4})-(\d\d)(?![-\d])")
_NO_CENTURY = re.compile(r"\d\d?[-/. ](?:\d\d?|[^\W\d]+)[-/. ]\d\d")
_UNDATED = re.compile(
    r"\W*(?:n\. ?d|s\. ?d|o\. ?[dj]|nd|undated|no date|(?:date )?unknown)\W*", re.IGNORECASE
)


class DateColumns:
    """`limits` are the two columns of the earliest and the latest date, if there are such."""

    def __init__(
        self,
        rows: Sequence[Sequence[str]],
        written: Sequence[int],
        limits: Sequence[int],
        order: DateOrder | None,
        language: str | None,
    ) -> None:
        self._written, self._limits = written, limits
        cells = dict.fromkeys(row[at] for at in (*written, *limits) for row in rows)
        settled = order or column_order(cells)
        has_ranges = _abbreviates_ranges(cells)

        def read(cell: str) -> DateSpan:
            if has_ranges and _YEAR_AND.search(cell):
                span = parse_span(_YEAR_AND.sub(r"\1–\2", cell), settled, language)
                return (span or DateSpan(""))._replace(text=cell)
            return cell_span(cell, settled, language) or DateSpan(tidy(cell))

        self._dates = {
            cell: read(cell) for cell in cells if not is_blank(cell) and cell.strip("0 /:.-")
        }
        self._rows = rows

    def date(self, cells: Sequence[str]) -> DateSpan | None:
        """The limits stand in for a date that is missing or is not understood."""
        date = next(filter(None, (self._dates.get(cells[at]) for at in self._written)), None)
        limits = [cells[at] for at in self._limits]
        if (date and date.bounds[0]) or not limits or not all(c in self._dates for c in limits):
            return date
        first, last = (_year(c) if c.isdigit() and len(c) < 4 else self._dates[c] for c in limits)
        if not (first.first and last.last and first.first <= last.last):
            return date
        text = date.text if date else " – ".join(dict.fromkeys(limits))
        return DateSpan(text, first.first, last.last, first.taken_at if first == last else None)

    def doubts(self) -> Iterator[str]:
        known = (date for date in self._dates.values() if date.first)
        if short := next((date for date in known if _NO_CENTURY.fullmatch(date.text)), None):
            yield f'"{short.text}" is read as {short.first}; if that is wrong, write years whole.'
        unread = (date.text for date in map(self.date, self._rows) if date and not date.bounds[0])
        if sample := next((text for text in unread if not _UNDATED.fullmatch(text)), None):
            yield (
                f'dates such as "{sample[:40]}" are shown, but cannot be searched by date: '
                "write them as 1962-10-23, 1962 or 1960s."
            )


def _abbreviates_ranges(cells: Iterable[str]) -> bool:
    """Whether "1911-12" means two years, as it does among "1914-18" and with no "1962-10"."""
    pairs = [(int(year) % 100, int(end)) for cell in cells for year, end in _YEAR_AND.findall(cell)]
    return any(end > 12 for _, end in pairs) and all(end > year or year > 94 for year, end in pairs)


@cache
def _year(digits: str) -> DateSpan:
    """In a column of years, 79 is one."""
    return parse_span(digits.zfill(4)) or DateSpan(digits)
