"""Runs `searchengine train` for the train button, in a process of its own."""

import subprocess
import sys
import threading
import time
from typing import Any

from searchengine.store.activity import current_activity
from searchengine.store.layout import IndexFolder
from searchengine.store.lock import IndexBusyError

_SECONDS_BETWEEN_LOOKS = 0.5
_STARTING = {"stage": "Starting", "done": 0, "total": None, "rate": None, "seconds_left": None}


class Trainer:
    def __init__(self, folder: IndexFolder) -> None:
        self._folder = folder
        self._running = threading.Lock()
        self._error: str | None = None
        self._encoder_config = threading.Lock()
        self._next_look = 0.0
        self._seen: dict[str, Any] | None = None

    def start(self) -> None:
        if current_activity(self._folder) or not self._running.acquire(blocking=False):
            raise IndexBusyError("The indexer is at work; train when it has finished.")
        self._error = None
        threading.Thread(target=self._train, daemon=True).start()

    def activity(self) -> dict[str, Any] | None:
        """What any indexer is doing, whoever started it."""
        # Looking tries the indexer's lock, so a busy server must not do it for every request.
        if time.monotonic() >= self._next_look and self._encoder_config.acquire(blocking=False):
            try:
                self._seen = current_activity(self._folder)
                self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            finally:
                self._encoder_config.release()
        return self._seen or (_STARTING if self._running.locked() else None)

    def error(self) -> str | None:
        """Why the last training that was started here failed, if it did."""
        return self._error

    def _train(self) -> None:
        # -P keeps a stray module in the current folder from being imported.
        command = [sys.executable, "-P", "-m", "searchengine", "train"]
        try:
            done = subprocess.run(
                [*command, "--index", self._folder.path],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
            if done.returncode:
                last_line = done.stderr.strip().rpartition("\n")[2]
                self._error = last_line.removeprefix("Error: ") or "It was stopped."
        finally:
            self._running.release()
