"""One indexer at a time. The system frees the lock when its holder dies, however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from searchengine.errors import SearchEngineError
from searchengine.store.layout import IndexFolder

_PATIENCE_SECONDS = 0.5
"""Outlasts the instant for which `is_locked` holds the lock."""


class IndexBusyError(SearchEngineError):
    """Another indexer holds the index."""


@contextmanager
def indexer_lock(folder: IndexFolder, seconds: float = _PATIENCE_SECONDS) -> Iterator[None]:
    lock = FileLock(folder.lock)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise IndexBusyError(
            f"Another indexer is working on {folder.path}; wait for it to finish, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_locked(folder: IndexFolder) -> bool:
    try:
        with indexer_lock(folder, seconds=0.02):
            return False
    except IndexBusyError:
        return True
    except OSError:
        return False  # Nobody writes to a read-only or missing folder.
