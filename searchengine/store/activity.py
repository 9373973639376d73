"""Lets other processes see what the indexer is doing."""

import logging
import time
from contextlib import suppress
from typing import Any

from searchengine.progress import Progress
from searchengine.store.layout import DamagedIndexError, IndexFolder, read_json, write_json
from searchengine.store.lock import is_locked

_SECONDS_BETWEEN_WRITES = 1

_log = logging.getLogger(__name__)


class RecordedProgress(Progress):
    """Passes progress on, and keeps the latest in the index folder."""

    def __init__(self, folder: IndexFolder, listener: Progress) -> None:
        self._folder = folder
        self._listener = listener
        self._begin("Starting", None)

    def start(self, stage: str, total: int | None = None) -> None:
        _log.debug("%s", stage)
        self._listener.start(stage, total)
        self._begin(stage, total)

    def advance(self, steps: int = 1) -> None:
        self._listener.advance(steps)
        self._done += steps
        if time.monotonic() - self._written > _SECONDS_BETWEEN_WRITES:
            self._write()

    def say(self, message: str) -> None:
        _log.info("%s", message)
        self._listener.say(message)

    def _begin(self, stage: str, total: int | None) -> None:
        self._stage, self._total, self._done, self._started = stage, total, 0, time.monotonic()
        self._write()

    def _write(self) -> None:
        self._written = time.monotonic()
        rate = self._done / (self._written - self._started) if self._done else None
        left = (self._total - self._done) / rate if rate and self._total else None
        counts = {"done": self._done, "total": self._total, "rate": rate, "seconds_left": left}
        # On Windows a reader may hold the file, which is no reason to end the run.
        with suppress(PermissionError):
            write_json(self._folder.progress, {"stage": self._stage, **counts})


def current_activity(folder: IndexFolder) -> dict[str, Any] | None:
    """stage, done, total, rate and seconds_left of the running indexer; None if there is none."""
    try:
        activity: dict[str, Any] | None = read_json(folder.progress)
    except DamagedIndexError:
        return None  # The next run writes it again.
    return activity if activity and is_locked(folder) else None
