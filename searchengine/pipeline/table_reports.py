"""What a run and a dry run say of how a table's rows matched the photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from searchengine.collection.paths import display, location
from searchengine.collection.tables.matching import Matching
from searchengine.collection.tables.reading import Row
from searchengine.errors import SearchEngineError

File = tuple[bytes, bytes]
"""A folder and a path within it."""

ROWS_SHOWN = 3
_REMATCH = "To match by today's names, `searchengine forget` the table and index it again."


@dataclass(frozen=True)
class TableReading:
    """How a table was understood."""

    path: str
    rows: int
    matched: list[tuple[str, Row]]
    """Each row that names one photo, after that photo's path."""
    unmatched: list[Row]
    ambiguous: list[Row]

    @classmethod
    def of(cls, path: bytes, matching: Matching, files: Sequence[File]) -> "TableReading":
        matched = [(display(location(*files[n])), row) for n, row in matching.matched]
        rows = len(matched) + len(matching.unmatched) + len(matching.ambiguous)
        return cls(display(path), rows, matched, matching.unmatched, matching.ambiguous)

    def require_a_match(self, files: Sequence[File]) -> None:
        if not self.rows:
            raise SearchEngineError(f"{self.path} has no rows under its header.")
        if not self.matched and self.ambiguous:
            raise SearchEngineError(
                f"No row of {self.path} matches just one photo: {self.ambiguous[0].file!r} fits "
                "several, so give each file's folder too."
            )
        if not self.matched:
            name = next((row.file for row in self.unmatched if row.file), "")[:200]
            ours = f", where the photos have names like {display(files[0][1])!r}" if files else ""
            raise SearchEngineError(
                f"No row of {self.path} matches a photo: it names files like {name!r}{ours}; "
                "if another column has the names, give it with --file-column."
            )


class RowNotes(NamedTuple):
    """Sentences on some of a table's rows, each empty if there are no such rows."""

    path: str
    total: int

    def unmatched(self, count: int, first: Sequence[Row]) -> str:
        return self._about(count, f"match no photo: {_first_few(first)}")

    def ambiguous(self, rows: Sequence[Row]) -> str:
        return self._about(len(rows), f"match several photos: {_first_few(rows)}")

    def gone(self, rows: Sequence[Row]) -> str:
        """By their lines alone, since the index keeps no name of a photo that has left it."""
        return self._about(
            len(rows),
            "match no photo, since theirs have left the index or been replaced by other pictures: "
            f"{_first_few(rows, named=False)} {_REMATCH}",
        )

    def astray(self, rows: Sequence[Row]) -> str:
        return self._about(
            len(rows),
            "stay with the photos that they first matched, though other photos now have their "
            f"names: {_first_few(rows, named=False)} {_REMATCH}",
        )

    def _about(self, count: int, what: str) -> str:
        return f"{count:,} of {self.total:,} rows of {self.path} {what}" if count else ""


def _first_few(rows: Sequence[Row], named: bool = True) -> str:
    shown = (
        f"{row.file[:200]!r} (line {row.line})" if named and row.file else f"line {row.line}"
        for row in rows[:ROWS_SHOWN]
    )
    return ", ".join(shown) + (", …" if len(rows) > ROWS_SHOWN else ".")
