"""What a run and a dry run say of how a table's rows matched the photos."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from searchengine.collection.folders import display
from searchengine.collection.tables.matching import Matching
from searchengine.collection.tables.reading import Row
from searchengine.errors import SearchEngineError

File = tuple[bytes, bytes]
"""A folder and a path within it."""

_ROWS_SHOWN = 3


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
        matched = [(display(os.path.join(*files[n])), row) for n, row in matching.matched]
        rows = len(matched) + len(matching.unmatched) + len(matching.ambiguous)
        return cls(display(path), rows, matched, matching.unmatched, matching.ambiguous)

    def problems(self) -> list[str]:
        groups = (("no photo", self.unmatched), ("several photos", self.ambiguous))
        return [
            f"{self.share(rows)} match {what}: "
            + _first_few([f"{row.file[:200]!r} (line {row.line})" for row in rows[:9]])
            for what, rows in groups
            if rows
        ]

    def gone(self, rows: Sequence[Row]) -> str:
        """By their lines alone, since the index keeps no name of a photo that has left it."""
        return (
            f"{self.share(rows)} match no photo, since theirs have left the index or been replaced "
            f"by other pictures: {_lines(rows)} {_rematch()}"
        )

    def astray(self, rows: Sequence[Row]) -> str:
        return (
            f"{self.share(rows)} stay with the photos that they first matched, though other photos "
            f"now have their names: {_lines(rows)} {_rematch()}"
        )

    def share(self, rows: Sequence[Row]) -> str:
        return f"{len(rows):,} of {self.rows:,} rows of {self.path}"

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


def _lines(rows: Sequence[Row]) -> str:
    return _first_few([f"line {line}" for line in sorted({row.line for row in rows})[:9]])


def _first_few(items: Sequence[str]) -> str:
    return ", ".join(items[:_ROWS_SHOWN]) + (", …" if len(items) > _ROWS_SHOWN else ".")


def _rematch() -> str:
    return "To match by today's names, `searchengine forget` the table and index it again."
