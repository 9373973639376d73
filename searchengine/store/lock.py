"""One indexer at a time. The system frees the lock when its holder dies, however it dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from searchengine.errors import SearchEngineError
from searchengine.store.layout import IndexFolder

_PATIENCE_SECONDS = 0.5
"""Outlasts the instant for which `is_locked` holds the lock."""
_CLOSING_SECONDS = 30
"""Outlasts the closing of its database by a training that has ended."""

_log = logging.getLogger(__name__)


class IndexBusyError(SearchEngineError):
    """Another indexer holds the index."""


@contextmanager
def indexer_lock(folder: IndexFolder, seconds: float = _PATIENCE_SECONDS) -> Iterator[None]:
    """Waits for a training, which a server may start at any time, and refuses any other holder."""
    lock = FileLock(folder.lock)
    while not _acquired(lock, seconds):
        if not _is_held(folder.training_lock):
            raise IndexBusyError(
                f"Another indexer is working on {folder.path}; wait for it to finish, or stop it."
            )
        _log.warning("Waiting for a training of %s to finish.", folder.path)
        with training_lock(folder):
            seconds = _CLOSING_SECONDS
    try:
        yield
    finally:
        lock.release()


def training_lock(folder: IndexFolder) -> FileLock:
    """Held, besides the indexer's, by a run that only trains."""
    return FileLock(folder.training_lock)


def is_locked(folder: IndexFolder) -> bool:
    return _is_held(folder.lock)


def _is_held(path: Path) -> bool:
    lock = FileLock(path)
    try:
        return not _acquired(lock, seconds=0.02)
    except OSError:
        return False  # Nobody writes to a read-only or missing folder.
    finally:
        lock.release()


def _acquired(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        return False
    return True
