"""Terms that ask about the file rather than the picture: `is:`, `folder:` and dates."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from searchengine.search.syntax import QueryError

FIELDS = ("is", "folder", "date", "year", "before", "after")
_STATES = {
    "untagged": "caption IS NULL AND image_id NOT IN (SELECT image_id FROM keywords)",
    "tagged": "caption IS NOT NULL OR image_id IN (SELECT image_id FROM keywords)",
}
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_IN_FOLDER = (
    "directory_id IN (SELECT directory_id FROM catalog.directories "
    "WHERE contains(name, strip_accents(lower(nfc_normalize(replace(?, '\\', '/'))))))"
)


@dataclass(frozen=True)
class Filter:
    text: str
    condition: str
    """SQL over `catalog.images`."""
    parameters: tuple[object, ...] = ()


def read_filter(field: str, value: str) -> Filter:
    text = f"{field}:{value}"
    if field == "is":
        if value.lower() not in _STATES:
            raise QueryError(f"{text} is not known; try is:untagged or is:tagged.", "is:untagged")
        return Filter(text, _STATES[value.lower()])
    if field == "folder":
        if not (name := value.strip("/\\")):
            raise QueryError('folder: needs a name, such as folder:2019 or folder:"Field trip".')
        return Filter(text, _IN_FOLDER, (f"/{name}/",))
    return Filter(text, "taken_at >= ? AND taken_at < ?", _span(field, value))


def _span(field: str, value: str) -> tuple[datetime, datetime]:
    if field == "before":
        return datetime.min, _period(value)[0]
    if field == "after":
        return _period(value)[1], datetime.max
    first, dots, last = value.partition("..")
    if not dots:
        return _period(value)
    return _period(first)[0] if first else datetime.min, _period(last)[1] if last else datetime.max


def _period(text: str) -> tuple[datetime, datetime]:
    """The start of a year, month or day, and of the next."""
    try:
        if not (match := _DATE.fullmatch(text)):
            raise ValueError(text)
        year, month, day = match.groups()
        start = datetime(int(year), int(month or 1), int(day or 1))
        if day:
            return start, start + timedelta(days=1)
        if month:
            return start, (start + timedelta(days=31)).replace(day=1)
        return start, start.replace(year=start.year + 1)
    except (ValueError, OverflowError):
        raise QueryError(
            f"{text!r} is not a date; write 2019, 2019-07, 2019-07-14 or a range, 2019..2021."
        ) from None
