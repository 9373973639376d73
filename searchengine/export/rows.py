"""Reads a query's result in flat memory."""

from collections.abc import Iterator
from typing import Any

from searchengine.store.snapshot import Snapshot

_BATCH_ROWS = 10_000


def streamed(
    snapshot: Snapshot, query: str, parameters: object = None
) -> Iterator[tuple[Any, ...]]:
    with snapshot.connection.cursor() as cursor:
        cursor.execute(query, parameters)
        while batch := cursor.fetchmany(_BATCH_ROWS):
            yield from batch
