"""How many threads the numerical libraries use. Only those that are already imported count."""

from typing import Any

import loky
from threadpoolctl import threadpool_info, threadpool_limits


def threads_in_use() -> int:
    return int(min((library["num_threads"] for library in threadpool_info()), default=1))


def at_most(threads: int) -> Any:
    """A context in which they use no more than this, nor more than they did."""
    return threadpool_limits(max(min(threads, threads_in_use()), 1))


def usable_cores() -> int:
    """Within the limits of a container, where there are any."""
    return int(loky.cpu_count())
