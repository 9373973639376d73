"""Runs a stage in batches. Each batch is committed, so a stopped stage resumes after the last."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from searchengine.progress import Progress

T = TypeVar("T")

BATCH_SIZE = 500
BATCH_SECONDS = 5
"""A commit takes about 40 ms, so this loses little to a crash and under 1% to commits."""


def run_in_batches(
    results: Iterable[T],
    commit: Callable[[list[T]], None],
    progress: Progress,
    between_batches: Callable[[], None] = lambda: None,
) -> None:
    batch: list[T] = []
    deadline = time.monotonic() + BATCH_SECONDS
    for result in results:
        batch.append(result)
        progress.advance()
        if len(batch) >= BATCH_SIZE or time.monotonic() > deadline:
            commit(batch)
            between_batches()
            batch, deadline = [], time.monotonic() + BATCH_SECONDS
    if batch:
        commit(batch)
