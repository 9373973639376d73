"""Runs tasks in other processes, so that a decoder that crashes or hangs costs one file."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import pebble
import psutil
from loky.backend import get_context
from threadpoolctl import threadpool_limits

from searchengine.errors import UnreadablePhotoError
from searchengine.pipeline.cluster import Cluster
from searchengine.threads import usable_cores

T = TypeVar("T")
Arguments = tuple[Any, ...]

TASK_SECONDS = 180
"""Several times what the largest picture that is accepted takes to decode."""

_PHOTOS_WORTH_A_WORKER = 16
"""Starting one takes about as long as reading this many."""


class Failure(NamedTuple):
    reason: str
    costly: bool = False
    """It took a worker down, so it is not worth trying on every run."""


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., "Future[Any]"]
    """`submit(function, *arguments)`"""
    count: int
    death: type[Exception]
    """What a task raises when it has killed its worker."""
    result: Callable[[Any], Any] = Future.result
    """Waits for a task's result, and raises `TimeoutError` if the task hangs."""

    def map(
        self,
        function: Callable[..., Any],
        jobs: Iterable[tuple[T, Arguments | None]],
        chunk: int = 1,
        together: Callable[[list[Any]], list[Any]] = list,
    ) -> Iterator[tuple[T, Any]]:
        """Each job's label with its result, its `Failure`, or None where it has no arguments.

        A worker calls `function` for each job of a chunk, then `together` on all that succeeded.
        Results keep their order, so an index does not depend on which worker was quicker, and only
        a few jobs are in flight, so memory stays flat.
        """
        jobs, task = iter(jobs), partial(_call_each, function, together)
        pending: deque[tuple[list[tuple[T, Arguments | None]], Future[Any] | None]] = deque()
        while True:
            while len(pending) < 12 * self.count and (some := list(islice(jobs, chunk))):
                pending.append((some, self._start(task, some)))
            if not pending:
                return
            yield from self._finish(task, *pending.popleft())

    def _start(
        self, task: Callable[..., Any], jobs: Sequence[tuple[T, Arguments | None]]
    ) -> "Future[Any] | None":
        calls = [arguments for _, arguments in jobs]
        return self.submit(task, calls) if any(calls) else None

    def _finish(
        self,
        task: Callable[..., Any],
        jobs: Sequence[tuple[T, Arguments | None]],
        future: "Future[Any] | None",
        last_try: bool = False,
    ) -> Iterator[tuple[T, Any]]:
        try:
            results = self.result(future) if future else [None] * len(jobs)
        except (self.death, TimeoutError) as error:
            hung = isinstance(error, TimeoutError)
            if not last_try and not (hung and len(jobs) == 1):
                # Find which file did it, if any did: the worker may have been killed from outside.
                for job in jobs:
                    yield from self._finish(task, [job], self._start(task, [job]), True)
                return
            reason = f"took over {TASK_SECONDS} s" if hung else "crashed"
            results = [Failure(f"the decoder {reason} on this file", costly=True)]
        yield from zip((label for label, _ in jobs), results, strict=True)


def _call_each(
    function: Callable[..., Any],
    together: Callable[[list[Any]], list[Any]],
    calls: list[Arguments | None],
) -> list[Any]:
    _use_one_core(function.__module__)
    results: list[Any] = [None] * len(calls)
    succeeded = {}
    for n, arguments in enumerate(calls):
        try:
            if arguments:
                succeeded[n] = function(*arguments)
        except UnreadablePhotoError as error:
            results[n] = Failure(str(error))
    for n, result in zip(
        succeeded, together([*succeeded.values()]) if succeeded else [], strict=True
    ):
        results[n] = result
    return results


@cache
def _use_one_core(_module: str) -> None:
    """Anew for each module, which may bring libraries. Their idle threads spin, on cores that the
    other workers need."""
    threadpool_limits(1)


@contextmanager
def start_workers(count: int | None, scheduler: str | None, photos: int = 0) -> Iterator[Workers]:
    """`photos` says how many there are to do, if that is known."""
    count = count or usable_cores()
    if photos:
        count = min(count, 1 + photos // _PHOTOS_WORTH_A_WORKER)
    with _cluster(scheduler) if scheduler else _local(count) as workers:
        yield workers


@contextmanager
def _local(count: int) -> Iterator[Workers]:
    # loky's processes do not import the caller's script, so it needs no `__main__` guard.
    pool = pebble.ProcessPool(
        count, initializer=_follow_parent, initargs=[os.getpid()], context=get_context("loky")
    )

    def submit(function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
        return pool.schedule(function, list(arguments), timeout=TASK_SECONDS)

    try:
        yield Workers(submit, count, pebble.ProcessExpired)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _follow_parent(parent: int) -> None:
    """A killed indexer cannot stop its workers, so they watch for that themselves."""

    def watch() -> None:
        # Not by `getppid`: on Windows that never changes, and may be a launcher's.
        with suppress(psutil.NoSuchProcess):
            indexer = psutil.Process(parent)
            while indexer.is_running() and indexer.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    with closing(Cluster(address, TASK_SECONDS)) as cluster:
        yield Workers(cluster.submit, cluster.threads, cluster.death, cluster.result)
