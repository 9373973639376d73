"""Shares the cores among threads. Of numerical libraries, only those already imported count."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import threadpool_info, threadpool_limits

T = TypeVar("T")
R = TypeVar("R")

_MAX_FOR_A_REQUEST = 4


def threads_in_use() -> int:
    return int(min((library["num_threads"] for library in threadpool_info()), default=1))


def at_most(threads: int) -> Any:
    """A context in which they use no more than this, nor more than they did."""
    return threadpool_limits(max(min(threads, threads_in_use()), 1))


def side_by_side(function: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    """`map`, with up to `jobs` calls at once that share the numerical libraries' threads.

    Only matrix products use several threads by themselves.
    """
    cores = threads_in_use()
    jobs = min(jobs, cores)
    pending: deque[Future[R]] = deque()
    with at_most(cores // jobs), ThreadPoolExecutor(jobs) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def usable_cores() -> int:
    """Within the limits of a container, where there are any."""
    import loky

    return int(loky.cpu_count())


@cache
def for_a_request() -> int:
    """As many as one search may take, so that others need not wait for it."""
    return min(usable_cores(), _MAX_FOR_A_REQUEST)


def spread(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map` on a request's threads, for a function that releases the interpreter's lock."""
    with ThreadPoolExecutor(for_a_request()) as pool:
        return list(pool.map(function, items))
