"""Runs a visitor's SQL in a process of its own, and ends that if it outruns its limits."""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row
from searchengine.store.layout import IndexFolder
from searchengine.web.queries.lookup import once_a_snapshot

MAX_QUERY = 10_000
_STARTING_SECONDS = 10
"""Allowed on top of the query's own time, for opening the index on a busy machine."""
_GLANCE_SECONDS = 0.02

_running = threading.Semaphore(2)


class Limits(NamedTuple):
    rows: int = 200
    seconds: float = 10
    megabytes: int = 1000
    characters: int = 1_000_000
    """Of the whole answer."""


ON_A_PAGE = Limits()
IN_A_FILE = Limits(rows=100_000, seconds=30, characters=50_000_000)


class Answer(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    """Numbers, booleans, None, and text for all else."""
    complete: bool
    seconds: float


def run(folder: IndexFolder, query: str, limits: Limits = ON_A_PAGE) -> Answer:
    if len(query) > MAX_QUERY:
        raise SearchEngineError(f"A query may have {MAX_QUERY:,} characters.")
    if not _running.acquire(blocking=False):
        raise SearchEngineError("Two queries are running already; try again in a moment.")
    try:
        reply = _ask({"index": str(folder.path), "query": query, "limits": limits}, limits)
    finally:
        _running.release()
    if "error" in reply:
        raise SearchEngineError(reply["error"])
    return Answer(**reply)


def _ask(job: dict[str, Any], limits: Limits) -> Any:
    command = [sys.executable, "-P", "-m", "searchengine.web.queries.sandbox"]
    deadline = time.monotonic() + limits.seconds + _STARTING_SECONDS
    pipe, unsent = subprocess.PIPE, json.dumps(job).encode()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    output, _ = child.communicate(unsent or None, _GLANCE_SECONDS)
                    return (
                        {"error": "The query crashed."} if child.returncode else json.loads(output)
                    )
                unsent = b""
                # DuckDB's own memory limit counts only some of what a query allocates.
                if _resident_bytes(child) > limits.megabytes * 1e6:
                    return {"error": out_of_memory(limits)}
            return {"error": out_of_time(limits)}
        finally:
            for process in _family(child):
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def _family(child: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    """On Windows, a virtual environment's python.exe only launches the one that does the work."""
    with suppress(psutil.NoSuchProcess):
        if child.returncode is None:
            process = psutil.Process(child.pid)
            return [*process.children(recursive=True), process]
    return []


def _resident_bytes(child: "subprocess.Popen[bytes]") -> int:
    total = 0
    for process in _family(child):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def out_of_memory(limits: Limits) -> str:
    return f"The query needs more than the console's {limits.megabytes:,} MB of memory."


def out_of_time(limits: Limits) -> str:
    return f"The query takes longer than the console's {limits.seconds:g} seconds."


@once_a_snapshot
def schema(searcher: Searcher) -> list[Row]:
    searcher.snapshot.describe()
    return searcher.snapshot.rows(sql("web/schema"))


def examples() -> dict[str, str]:
    """Title -> query."""
    parts = (part.partition("\n") for part in sql("web/examples").strip().split("\n\n"))
    return {title.removeprefix("-- "): query for title, _, query in parts}
