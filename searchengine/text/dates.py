"""Dates as cameras, photo programs and spreadsheets write them. Times are local, with no zone."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from searchengine.errors import SearchEngineError

DateOrder = Literal["dmy", "mdy"]

MONTHS = (
    "january february march april may june july august september october november december"
).split()
_MONTH_NUMBERS = {
    form: number for number, name in enumerate(MONTHS, 1) for form in (name, name[:3], name[:4])
}
_YEAR = r"(?:18|19|20)\d\d"
_YEAR_FIRST = re.compile(
    rf"({_YEAR})(?:(\d\d)(\d\d)|[-:/.年] ?(\d\d?)(?:[-:/.月] ?(\d\d?))?)(?!\d)"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_DAY_ZERO = datetime(1899, 12, 30)
_TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)?\s*(?:([ap])\.?m)?")


def parse_date(text: str, order: DateOrder = "dmy") -> datetime | None:
    """A missing month or day counts as the first. None where there is not even a year."""
    text = text.strip().lower()
    if found := _YEAR_FIRST.match(text):
        year, month, day = [*(int(n) for n in found.groups() if n), 1][:3]
    elif found := _YEAR_LAST.search(text):
        day, month, year = int(found[1]), int(found[3]), _full_year(found[4])
        if order == "mdy":
            day, month = month, day
    else:
        year, month, day = _from_words(_TIME.sub("", text))
    clock = _clock(text[found.end() :] if found else text)
    # "1962-00-00" and "1962-63" still give their year.
    for parts in ((month, day, *clock), (month, day), (month, 1), (1, 1)):
        try:
            return datetime(year, *parts)
        except ValueError:
            continue
    return None


def cell_date(cell: str, order: DateOrder) -> datetime | None:
    """A spreadsheet's cell that has lost its format shows the date as a count of days."""
    if re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", cell):
        return _DAY_ZERO + timedelta(seconds=round(float(cell.replace(",", ".")) * 86_400))
    return parse_date(cell, order)


def column_order(cells: Sequence[str]) -> DateOrder:
    """Whether a column puts the day or the month first, where its own dates show it."""
    dates = [found for cell in cells if (found := _YEAR_LAST.match(cell.strip()))]
    day_first = any(int(date[1]) > 12 for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    for date in dates:
        if int(date[1]) != int(date[3]) and (date[2] != "." or month_first):
            raise SearchEngineError(
                f"the date {date[0]} could have its day or its month first: "
                "say which with --date-order dmy or --date-order mdy."
            )
    return "dmy"


def _full_year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    year = 2000 + int(digits)
    return year if year <= datetime.now().year else year - 100


def _from_words(text: str) -> tuple[int, int, int]:
    """Reads "4 July 1976", "Jul 4th, 1976", "04-Jul-76" and "circa 1950". Year 0 is no date."""
    numbers = re.findall(r"\d+", text)
    words = re.findall(r"[^\W\d]+", text)
    month = next((_MONTH_NUMBERS[word] for word in words if word in _MONTH_NUMBERS), None)
    year = next((int(number) for number in numbers if re.fullmatch(_YEAR, number)), 0)
    short = [number for number in numbers if len(number) <= 2]
    if month and not year and len(short) == 2:
        year = _full_year(short.pop())
    return year, month or 1, int(short[0]) if month and short else 1


def _clock(text: str) -> tuple[int, int, int]:
    if not (time := _TIME.search(text)):
        return 0, 0, 0
    hour = int(time[1]) % 12 + 12 * (time[4] == "p") if time[4] else int(time[1])
    return hour, int(time[2]), int(time[3] or 0)
