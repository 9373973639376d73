"""Dates as cameras, catalogues and spreadsheets write them. Times are local, with no zone.

A date is the span of days that it could mean: "1960s" is ten years, and "July 1936" a month.
"""

import calendar
import math
import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from searchengine.errors import SearchEngineError
from searchengine.text.date_phrases import DAY_AND_MONTH, MAX_YEAR, Period, Phrase
from searchengine.text.date_phrases import DateOrder as DateOrder

MAX_DATE_LENGTH = 1000
_MIN_YEAR = -5_000_000  # as far back as DuckDB's dates go
_TIMESTAMP = re.compile(r"(\d{4})[-:](\d\d)[-:](\d\d)(?:[ T](\d\d):(\d\d):(\d\d)[.\dZ:+-]{0,16})?")
_TIME = re.compile(r"(?<![\d:+-])(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)?\s*(?:([ap])\.?m)?", re.I)
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)


class Day(NamedTuple):
    """Python's dates begin with AD 1. Here, as in DuckDB, the year 0 is 1 BC."""

    year: int
    month: int
    day: int

    def __str__(self) -> str:
        return f"{'-' if self.year < 0 else ''}{abs(self.year):04}-{self.month:02}-{self.day:02}"


class DateSpan(NamedTuple):
    """Both ends count. An end that is None is open; a date that was not understood has neither."""

    text: str  # as written
    first: Day | None = None
    last: Day | None = None
    taken_at: datetime | None = None  # where it is one day

    @property
    def bounds(self) -> tuple[str, str] | tuple[None, None]:
        """The ends as text that DuckDB casts to dates."""
        if not (self.first or self.last):
            return None, None
        return str(self.first or "-infinity"), str(self.last or "infinity")


def parse_span(
    text: str, order: DateOrder = "dmy", language: str | None = None, *, strict: bool = False
) -> DateSpan | None:
    """None where there is not even a year, or, if `strict`, a word that is no part of a date."""
    text = text.strip()
    if moment := _timestamp(text):
        return _at(text, moment)
    if len(text) > MAX_DATE_LENGTH:
        return None
    phrase = Phrase(text, order, language)
    ends = [_ends(period) for period in phrase.periods()]
    if not ends or (strict and "word" in phrase.marks):
        return None
    first, last = min(end[0] for end in ends), max(end[1] for end in ends)
    if first.year < _MIN_YEAR:
        return None
    if len(ends) == 1 and (opened := _open_ended(text, phrase, first, last)):
        return opened
    if first == last and first.year > 0:
        return DateSpan(text, first, last, _with_time(first, text))
    return DateSpan(text, first, last)


def cell_span(cell: str, order: DateOrder, language: str | None = None) -> DateSpan | None:
    """A spreadsheet's cell that has lost its format shows the date as a count of days."""
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", cell):
        seconds = round(float(cell.replace(",", ".")) * 86_400)
        moment = _SPREADSHEET_DAY_ZERO + timedelta(seconds=seconds)
        return _at(str(moment).removesuffix(" 00:00:00"), moment)
    return parse_span(cell, order, language)


def column_order(cells: Iterable[str]) -> DateOrder:
    """Whether a column puts the day or the month first, where its own dates show it."""
    pattern = re.compile(rf"(?<![\d/.:])(?<!\d{{4}}-(?=\d\d?-\d\d?[-/])){DAY_AND_MONTH}")
    dates = [found for cell in cells for found in pattern.finditer(cell[:MAX_DATE_LENGTH])]
    day_first = any(int(date["one"]) > 12 for date in dates)
    month_first = any(int(date["two"]) > 12 for date in dates)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    for date in dates:
        if int(date["one"]) != int(date["two"]) and (date["mark"] != "." or month_first):
            raise SearchEngineError(
                f"the date {date[0]} could have its day or its month first: "
                "say which with --date-order dmy or --date-order mdy."
            )
    return "dmy"


def _timestamp(text: str) -> datetime | None:
    """The form that every camera writes, read without the cost of the general way."""
    if not (found := _TIMESTAMP.fullmatch(text)) or int(found[1]) > MAX_YEAR:
        return None
    year, month, day, hour, minute, second = map(int, found.groups("0"))
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def _at(text: str, moment: datetime) -> DateSpan:
    day = Day(moment.year, moment.month, moment.day)
    return DateSpan(text, day, day, moment)


def _ends(period: Period) -> tuple[Day, Day]:
    year, years = period.year or 0, period.years
    if period.era == "bc":
        year = 1 - year - (years if years > 1 else 0)
    if period.month and years == 1:
        days = calendar.monthrange(2000 + year % 400, period.month)[1]
        first, last = (period.day,) * 2 if period.day and period.day <= days else (1, days)
        return Day(year, period.month, first), Day(year, period.month, last)
    shares = period.shares or [(0, 1)]
    start = math.floor(years * min(share[0] for share in shares))
    stop = math.ceil(years * max(share[1] for share in shares))
    return Day(year + start, 1, 1), Day(year + stop - 1, 12, 31)


def _open_ended(text: str, phrase: Phrase, first: Day, last: Day) -> DateSpan | None:
    if phrase.marks & {"until", "or_earlier"} or phrase.text.startswith(".."):
        return DateSpan(text, None, last)
    if phrase.marks & {"since", "or_later"} or re.search(
        r"\d{4} ?(?:[-–]|/?\.\.)\]?$", phrase.text
    ):
        return DateSpan(text, first, None)
    if "before" in phrase.marks:
        return DateSpan(text, None, _shifted(first, -1))
    if "after" in phrase.marks:
        return DateSpan(text, _shifted(last, 1), None)
    return None


def _shifted(day: Day, days: int) -> Day:
    shift = 2000 + day.year % 400 - day.year  # the calendar repeats every 400 years
    moved = datetime(day.year + shift, day.month, day.day) + timedelta(days)
    return Day(moved.year - shift, moved.month, moved.day)


def _with_time(day: Day, text: str) -> datetime:
    if time := _TIME.search(text):
        hour, minute, second = int(time[1]), int(time[2]), int(time[3] or 0)
        if time[4]:
            hour = hour % 12 + 12 * (time[4].lower() == "p")
        if hour < 24 and minute < 60 and second < 60:
            return datetime(*day, hour, minute, second)
    return datetime(*day)
