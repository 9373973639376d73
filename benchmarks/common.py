"""What the timing benchmarks share: running the command, a server, and printing figures."""

import http.client
import os
import re
import select
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

COMMAND = [str(Path(sys.executable).with_name("searchengine"))]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the command and its workers together."""


def megabytes(pid: int, kind: str = "Pss_Anon") -> float:
    """A process's own memory. Mapped files, which the system takes back at will, do not count."""
    try:
        report = Path(f"/proc/{pid}/smaps_rollup").read_text()
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for task in tasks for child in task.read_text().split()]
    except OSError:
        return 0
    own = re.search(rf"{kind}: +(\d+)", report)
    return (int(own[1]) / 1024 if own else 0) + sum(megabytes(child, kind) for child in children)


def run(*arguments: object) -> Cost:
    """Runs a command in a cold process."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=sys.stderr
    ) as process:
        ended = os.pidfd_open(process.pid)
        while not select.select([ended], [], [], 0.5)[0]:
            peak = max(peak, megabytes(process.pid))
        os.close(ended)
    if process.returncode:
        sys.exit(f"{arguments[0]} failed.")
    return Cost(time.perf_counter() - started, peak)


def median_seconds(*arguments: object, repeats: int = 5) -> float:
    return statistics.median(run(*arguments).seconds for _ in range(repeats))


class Served(NamedTuple):
    pid: int
    port: int

    def request(self, path: str, body: bytes | None = None) -> bytes:
        """A POST if there is a body, which is JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            headers = {"Content-Type": "application/json"} if body else {}
            connection.request("POST" if body else "GET", path, body, headers)
            reply = connection.getresponse()
            content = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            raise RuntimeError(f"{path} answered {reply.status}: {content[:300]!r}")
        return content


@contextmanager
def serving(index: Path, *options: str) -> Iterator[Served]:
    command = [*COMMAND, "serve", "--port", "0", "--index", str(index), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        echo = threading.Thread(target=sys.stderr.writelines, args=[process.stderr])
        try:
            announced = process.stderr.readline()
            if not (port := re.search(r":(\d+)/", announced)):
                sys.exit(announced + process.stderr.read())
            echo.start()
            yield Served(process.pid, int(port[1]))
        finally:
            process.terminate()
            if echo.ident:
                echo.join()


def slow_milliseconds(call: Callable[[str], object], inputs: Iterable[str]) -> float:
    """The 95th percentile."""
    times = []
    for each in inputs:
        started = time.perf_counter()
        call(each)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def report(name: str, figure: str) -> None:
    print(f"| {name} | {figure} |", flush=True)
