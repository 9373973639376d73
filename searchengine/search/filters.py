"""Terms that ask about the record rather than the picture: `is:`, `file:`, dates and fields."""

import re
from dataclasses import dataclass

from searchengine.search.syntax import QueryError

RESERVED = ("is", "word", "file", "folder", "date", "year", "before", "after")
"""A field with one of these names does not replace the filter."""

_SHAPES = {
    "landscape": "width > 1.05 * height",
    "portrait": "height > 1.05 * width",
    "square": "width <= 1.05 * height AND height <= 1.05 * width",
    "panorama": "width >= 2 * height",
}
_SIZES = {"width": "width", "height": "height", "megapixels": "round(width / 1e6 * height, 1)"}
BUILT_IN = (*RESERVED, "orientation", *_SIZES)

_IMAGES = "SELECT image_id FROM catalog.images WHERE "
_STATES = {
    "untagged": "SELECT image_id FROM internal.untagged",
    "tagged": "SELECT image_id FROM catalog.images ANTI JOIN internal.untagged USING (image_id)",
    "done": "SELECT image_id FROM done",
    "suggested": "SELECT image_id FROM internal.suggested",
}
_IN_FOLDER = _IMAGES + (
    "directory_id IN (SELECT directory_id FROM catalog.directories "
    "WHERE contains(name, strip_accents(lower(nfc_normalize(replace(?, '\\', '/'))))))"
)
_NUMBER = r"\d{1,15}(?:\.\d+)?"
_RANGE = re.compile(
    rf"(?P<sign>[<>]=?)(?P<limit>{_NUMBER})|(?P<low>{_NUMBER})?\.\.(?P<high>{_NUMBER})?"
)
_EARLIEST, _LATEST = "-infinity", "infinity"


@dataclass(frozen=True)
class Filter:
    text: str
    query: str = ""
    """SQL for the ids of the images that pass."""
    parameters: tuple[object, ...] = ()
    field: str | None = None
    """Images pass as well if this field has `value`."""
    value: str = ""
    exact: bool = False

    @property
    def is_state(self) -> bool:
        """People's corrections change what passes."""
        return self.text.startswith("is:") and self.text[3:] in _STATES


def read_filter(name: str, value: str, quoted: bool, fields: list[str]) -> Filter:
    """`name` is a built-in filter, or one of the collection's `fields`."""
    text = f"{name}:{value}"
    if name in fields and name not in RESERVED:
        if not quoted and (compared := _comparison("try_cast(value AS DOUBLE)", value)):
            query = f"SELECT DISTINCT image_id FROM catalog.fields WHERE field = ? AND {compared}"
            return Filter(text, query, (name,))
        return Filter(text, field=name, value=value, exact=quoted)
    if name in ("is", "orientation"):
        return _state(name, value.lower())
    if name in _SIZES:
        exactly = f"{value}..{value}" if re.fullmatch(_NUMBER, value) else value
        if not (compared := _comparison(_SIZES[name], exactly)):
            raise QueryError(f"{name}: needs a number or a range, such as >=20 or 10..20.")
        return Filter(text, _IMAGES + compared)
    if name == "file":
        return Filter(text, *_named(value))
    if name == "folder":
        if not (folder := value.strip("/\\")):
            raise QueryError('folder: needs a name, such as folder:2019 or folder:"Field trip".')
        field = name if name in fields else None
        return Filter(text, _IN_FOLDER, (f"/{folder}/",), field, value, quoted)
    return _dated(name, value)


def period(text: str) -> Filter | None:
    """The filter for words that are a date and nothing else, such as "the 1960s"."""
    # With any other number it is a code, such as 1962/0003.
    long_numbers = re.findall(r"\d{3,}|_", text)
    if not long_numbers or not all(re.fullmatch(r"(?:1\d|20)\d\d", n) for n in long_numbers):
        return None
    return _overlapping(f"date:{text}", *bounds) if (bounds := _bounds(text)) else None


def _state(name: str, value: str) -> Filter:
    if value in _SHAPES:
        return Filter(f"{name}:{value}", _IMAGES + _SHAPES[value])
    if name == "is" and value in _STATES:
        return Filter(f"is:{value}", _STATES[value])
    known = [f"{name}:{each}" for each in (*(_STATES if name == "is" else ()), *_SHAPES)]
    raise QueryError(f"{name}:{value} is not known; try {', '.join(known)}.", known[0])


def _comparison(column: str, value: str) -> str | None:
    """SQL for `>3`, `<=3`, `3..5`, `3..` or `..5`."""
    if not (found := _RANGE.fullmatch(value)) or value == "..":
        return None
    limits = {found["sign"]: found["limit"], ">=" if found["low"] else "": found["low"]}
    limits |= {"<=": found["high"]} if found["high"] else {}
    return " AND ".join(f"{column} {sign} {float(n)}" for sign, n in limits.items() if n)


def _named(value: str) -> tuple[str, tuple[str]]:
    """Part of a file's name; a pattern for all of it, if it has `*`; or part of its path."""
    if re.search(r"[/\\]", value):
        path = "catalog.folded(replace({}, '\\', '/'))"
        return _IMAGES + f"contains({path.format('path')}, {path.format('?')})", (value,)
    names = "SELECT image_id FROM catalog.names WHERE "
    if "*" in value:
        return names + "name GLOB catalog.folded(?)", (value.replace("[", "[[]"),)
    return names + "contains(name, catalog.folded(?))", (value,)


def _dated(name: str, value: str) -> Filter:
    text = f"{name}:{value}"
    if name == "before":
        return Filter(text, _IMAGES + "date_from < ?::DATE", _period(value)[:1])
    if name == "after":
        return Filter(text, _IMAGES + "date_to > ?::DATE", _period(value)[1:])
    first, dots, last = value.partition("..")
    if not dots:
        return _overlapping(text, *_period(value))
    start = _period(first)[0] if first else _EARLIEST
    return _overlapping(text, start, _period(last)[1] if last else _LATEST)


def _overlapping(text: str, first: str, last: str) -> Filter:
    return Filter(text, _IMAGES + "date_to >= ?::DATE AND date_from <= ?::DATE", (first, last))


def _period(text: str) -> tuple[str, str]:
    if not (bounds := _bounds(text)):
        raise QueryError(
            f"{text!r} is not a date; write 2019, 2019-07, 2019-07-14, 1960s or 2019..2021."
        )
    return bounds


def _bounds(text: str) -> tuple[str, str] | None:
    from searchengine.text.dates import parse_span

    first, last = span.bounds if (span := parse_span(text, strict=True)) else (None, None)
    return (first, last) if first and last else None
