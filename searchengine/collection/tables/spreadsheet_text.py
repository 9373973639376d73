"""Writes CSV whose cells a spreadsheet shows as text and never runs as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

# An apostrophe already in front counts, so that `unguarded` undoes exactly what was done.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The lines of a CSV file, to encode as UTF-8. The byte-order mark is for Excel."""
    buffer = io.StringIO()
    # Excel splits at semicolons in much of the world, so no text is left outside quotes.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)

    def line(row: Sequence[object]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
        return buffer.getvalue()

    yield "\ufeff" + line(header)
    yield from map(line, rows)


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
