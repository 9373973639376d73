"""Writes rows as CSV, xlsx or Parquet. Text stays text in each."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from searchengine.collection.tables.spreadsheet_text import csv_lines
from searchengine.errors import SearchEngineError
from searchengine.store import database

Rows = Iterable[Sequence[object]]

_MAX_SHEET_ROWS = 1_048_575
_MAX_CELL = 32_767
# XML cannot hold these characters, and Excel reads _xHHHH_ as the character of that number.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_csv(path: Path, header: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines(header, rows))


def write_xlsx(path: Path, header: Sequence[str], rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        if len(value) > _MAX_CELL:
            raise SearchEngineError("A cell is longer than Excel allows: export to .csv instead.")
        text = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda c: f"_x{ord(c[0]):04X}_", value))
        text.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
        return text

    # Opened first, so that a place that cannot be written is refused before the work.
    with path.open("wb") as file:
        workbook = Workbook(write_only=True)
        sheet = workbook.create_sheet("Keywords")
        sheet.freeze_panes = "A2"
        try:
            sheet.append(header)
            for number, row in enumerate(rows, 1):
                if number > _MAX_SHEET_ROWS:
                    raise SearchEngineError(
                        f"A sheet holds {_MAX_SHEET_ROWS:,} rows at most: export to .csv instead."
                    )
                sheet.append([cell(value) if value != "" else None for value in row])
        finally:
            workbook.save(file)  # which also removes openpyxl's temporary file


def write_parquet(path: Path, header: Sequence[str], rows: Rows) -> None:
    """Of rows that hold only text."""
    with closing(database.connect()) as connection:
        connection.execute(f"CREATE TABLE exported ({', '.join(f'{n} VARCHAR' for n in header)})")
        database.append(connection, "exported", rows)
        connection.execute(parquet_copy("FROM exported", path))


def parquet_copy(query: str, path: Path) -> str:
    return f"COPY ({query}) TO {database.literal(path)} (FORMAT parquet, USE_TMP_FILE false)"


WRITERS = {".csv": write_csv, ".xlsx": write_xlsx, ".parquet": write_parquet}
