"""The process in which the console's SQL runs: a job as JSON on stdin, the reply on stdout.

A read-only database still reads and writes other files, and a statement's type can be disguised,
so safety rests on neither. The instance is this process's own, and is locked away from all files.
"""

import json
import sys
import time
from itertools import accumulate
from typing import Any

import duckdb

from searchengine.errors import SearchEngineError
from searchengine.store.database import Connection
from searchengine.store.layout import IndexFolder
from searchengine.store.snapshot import open_published
from searchengine.web.queries.console import Answer, Limits, out_of_memory, out_of_time

_READING = {"SELECT", "EXPLAIN", "MULTI"}
_PLAIN_TYPES = {"boolean", "float", "double", "varchar", "hugeint"} | {
    f"{sign}{name}" for sign in ("", "u") for name in ("tinyint", "smallint", "integer", "bigint")
}
_ONLY_READS = "The console only reads the index: it changes nothing and opens no files."


def lock_down(connection: Connection, limits: Limits) -> None:
    connection.execute(
        f"SET threads = 2; SET memory_limit = '{limits.megabytes * 0.6:.0f}MB';"
        f"SET GLOBAL max_execution_time = {limits.seconds * 1000:.0f};"
        "SET autoload_known_extensions = false; SET enable_external_access = false;"
        "SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true"
    )


def answer(connection: Connection, query: str, limits: Limits) -> Answer:
    started = time.perf_counter()
    statements = connection.extract_statements(query)
    if not statements:
        raise SearchEngineError("The query is empty; try SHOW TABLES.")
    # Only to give a clear message. A PIVOT is a MULTI.
    if statements[-1].type.name not in _READING:
        raise SearchEngineError(_ONLY_READS)
    result = connection.sql(_without_ending(query))
    cells = [
        f"#{n}"
        if kind.id in _PLAIN_TYPES
        else f"#{n}::{'DOUBLE' if kind.id == 'decimal' else 'TEXT'}"
        for n, kind in enumerate(result.types, 1)
    ]
    rows = result.project(", ".join(cells)).limit(limits.rows + 1).fetchall()
    sizes = accumulate(sum(len(str(cell)) + 1 for cell in row) for row in rows[: limits.rows])
    count = sum(size <= limits.characters for size in sizes)
    shown = list(map(list, rows[:count]))
    return Answer(result.columns, shown, count == len(rows), time.perf_counter() - started)


def _without_ending(query: str) -> str:
    """A comment after the last semicolon would break the query that is wrapped around this one."""
    text = query.encode()
    for start, kind in reversed(duckdb.tokenize(query)):
        if kind != duckdb.token_type.comment and not text.startswith(b";", start):
            break
        text = text[:start]
    return text.decode()


def reply_to(job: dict[str, Any]) -> dict[str, Any]:
    limits = Limits(*job["limits"])
    try:
        connection = open_published(IndexFolder(job["index"])).connection
        lock_down(connection, limits)
        return answer(connection, job["query"], limits)._asdict()
    except duckdb.InterruptException:
        return {"error": out_of_time(limits)}
    except (duckdb.OutOfMemoryException, MemoryError):
        return {"error": out_of_memory(limits)}
    except duckdb.PermissionException:
        return {"error": _ONLY_READS}
    except (duckdb.Error, SearchEngineError) as error:
        return {"error": str(error)[:2000]}


if __name__ == "__main__":
    json.dump(reply_to(json.load(sys.stdin)), sys.stdout)
