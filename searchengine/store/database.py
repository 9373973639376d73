"""Small conveniences over a DuckDB connection."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from searchengine.arrays import Columns

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

# Everything used is built in, and a query must never start a download.
NO_DOWNLOADS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}


def connect(path: Path | None = None, **config: Any) -> Connection:
    connection = duckdb.connect(path or ":memory:", config=NO_DOWNLOADS | config)
    connection.execute("SET enable_progress_bar = false")
    return connection


def literal(text: object) -> str:
    """A string literal, for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def listed(numbers: Iterable[int]) -> str:
    """For `IN (...)`: unlike a parameter, it lets DuckDB skip the row groups that hold none."""
    return ", ".join(f"{each:d}" for each in numbers) or "NULL"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def attached(connection: Connection, path: Path, name: str, options: str) -> Iterator[None]:
    connection.execute(f"ATTACH {literal(path)} AS {name} ({options})")
    yield
    # DETACH alone does not report a checkpoint that fails on a full disk.
    if options != "READ_ONLY":
        connection.execute(f"CHECKPOINT {name}")
    connection.execute(f"DETACH {name}")


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


def append(connection: Connection, table: str, rows: Iterable[Sequence[object]]) -> None:
    appender = connection.appender(table)
    appender.append_rows(rows)
    appender.flush()


def _select(connection: Connection, columns: Columns) -> str:
    """Make the columns visible to SQL; a two-dimensional one becomes a column of lists."""
    flat: Columns = {}
    selected = []
    for name, values in columns.items():
        if values.ndim == 2:
            parts = {f"{name}_{n}": values[:, n].copy() for n in range(values.shape[1])}
            flat |= parts
            expression = f"[{', '.join(map(identifier, parts))}]"
        else:
            is_text = values.dtype.kind in "UO"
            flat[name] = values.astype(object) if is_text else values.copy(order="C")
            expression = identifier(name) + ("::VARCHAR" if is_text else "")
        selected.append(f"{expression} AS {identifier(name)}")
    connection.register("given_columns", flat)
    return f"SELECT {', '.join(selected)} FROM given_columns"


def insert_columns(connection: Connection, table: str, columns: Columns) -> None:
    connection.execute(f"INSERT INTO {table} BY NAME {_select(connection, columns)}")
    connection.unregister("given_columns")


def create_from_columns(connection: Connection, table: str, columns: Columns) -> None:
    connection.execute(f"CREATE OR REPLACE TABLE {table} AS {_select(connection, columns)}")
    connection.unregister("given_columns")


def as_rows(result: Connection) -> list[Row]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def value(connection: Connection, query: str, parameters: object = None) -> Any:
    """The first column of the first row, or None if there is no row."""
    # A result that is not read to its end would hold the connection.
    rows = connection.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


def is_open_elsewhere(error: Exception) -> bool:
    """Whether a file was refused because a client, in this process or another, has it open."""
    is_refused = isinstance(error, duckdb.ConnectionException | PermissionError)
    return is_refused or bool(re.search(r"\block\b|already open|another process", str(error)))


def wal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def read_every_block(connection: Connection) -> None:
    """Of every attached table. DuckDB verifies a block's checksum as it reads it."""
    tables = "SELECT database_name, schema_name, table_name FROM duckdb_tables()"
    for names in connection.execute(tables).fetchall():
        value(connection, f"SELECT max(hash(*COLUMNS(*))) FROM {'.'.join(map(identifier, names))}")


def table_names(connection: Connection, database: str, schema: str = "main") -> list[str]:
    listed = connection.execute(
        "SELECT table_name FROM duckdb_tables() WHERE database_name = ? AND schema_name = ?",
        [database, schema],
    )
    return [name for (name,) in listed.fetchall()]
