"""Runs `searchengine train` in a process of its own: on request, and as people's work comes in."""

import logging
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import psutil

from searchengine.errors import SearchEngineError
from searchengine.store.activity import current_activity
from searchengine.store.layout import IndexFolder
from searchengine.store.lock import IndexBusyError

if TYPE_CHECKING:
    from searchengine.index import Index

_log = logging.getLogger(__name__)

_ACTIVITY_SECONDS = 0.5
_STARTING = {"stage": "Starting", "done": 0, "total": None, "rate": None, "seconds_left": None}
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


@dataclass(frozen=True)
class Pace:
    """When work that the model has not learned is worth a training."""

    poll_seconds: float = 3
    pause_seconds: float = 15
    """A pause in the work this long is a good moment."""
    patience_seconds: float = 90
    """Work that never pauses is learned after this long."""
    rest_factor: float = 3
    """Each training is followed by this many times its length of rest."""

    def is_due(self, *, paused: float, waited: float, rested: float, took: float) -> bool:
        """Seconds: since the latest change, the earliest one, the last training; its length."""
        is_ripe = paused >= self.pause_seconds or waited >= self.patience_seconds
        return is_ripe and rested >= self.rest_factor * took


@dataclass(frozen=True)
class Learning:
    """The trainings that nobody asked for."""

    is_running: bool = False
    learned_at: float | None = None
    """When the last one ended well, in seconds since the epoch."""
    changes: int = 0
    """How many changes it took in."""


class Trainer:
    def __init__(self, folder: IndexFolder) -> None:
        self._folder = folder
        self._running = threading.Lock()
        self._stopped = threading.Event()
        self._process: subprocess.Popen[str] | None = None
        self._error: str | None = None
        self._learning = Learning()
        self._ended, self._took = 0.0, 0.0
        self._polling = threading.Lock()
        self._next_poll = 0.0
        self._activity: dict[str, Any] | None = None

    def start(self) -> None:
        if not self._claim():
            raise IndexBusyError("The indexer is at work; train when it has finished.")
        threading.Thread(target=self._train, daemon=True).start()

    def follow(self, index: "Index", pace: Pace | None = None) -> None:
        """From now until `stop`, learn people's work in the background."""
        threading.Thread(target=self._follow, args=(index, pace or Pace()), daemon=True).start()

    def stop(self) -> None:
        """End any training. The published model stays as it was."""
        self._stopped.set()
        if process := self._process:
            process.terminate()
            process.wait()

    def activity(self) -> dict[str, Any] | None:
        """What any indexer is doing, whoever started it."""
        # Asking tries the indexer's lock, so a busy server must not do it for every request.
        if time.monotonic() >= self._next_poll and self._polling.acquire(blocking=False):
            try:
                self._activity = current_activity(self._folder)
                self._next_poll = time.monotonic() + _ACTIVITY_SECONDS
            finally:
                self._polling.release()
        return self._activity or (_STARTING if self._running.locked() else None)

    def learning(self) -> Learning:
        return self._learning

    def error(self) -> str | None:
        """Why the last training that was started here failed, if it did."""
        return self._error

    def _claim(self) -> bool:
        return not current_activity(self._folder) and self._running.acquire(blocking=False)

    def _follow(self, index: "Index", pace: Pace) -> None:
        seen = settled = None
        earliest = latest = time.monotonic()
        while not self._stopped.wait(pace.poll_seconds):
            try:
                now, version = time.monotonic(), index.snapshot.corrections_version
                if version != seen:
                    earliest = now if seen == settled else earliest
                    seen, latest = version, now
                is_due = version != settled and pace.is_due(
                    paused=now - latest,
                    waited=now - earliest,
                    rested=now - self._ended,
                    took=self._took,
                )
                # Work is tried once: a training that fails waits for more, and does not loop.
                if is_due and self._learn(index.corrections.unlearned()):
                    settled = version
            except SearchEngineError as error:
                _log.debug("Nothing can be learned for now: %s", error)
            except Exception:  # This thread is all that keeps the model learning.
                _log.exception("The work could not be learned.")
                settled = seen

    def _learn(self, changes: int) -> bool:
        """False if an indexer was in the way."""
        if not changes:
            return True
        if not self._claim():
            return False
        self._learning = replace(self._learning, is_running=True)
        if self._train(in_background=True):
            self._learning = Learning(False, time.time(), changes)
            _log.info("The model has learned %d changes.", changes)
        else:
            self._learning = replace(self._learning, is_running=False)
        return True

    def _train(self, *, in_background: bool = False) -> bool:
        """Call it having claimed the indexer's place."""
        started, self._error = time.monotonic(), None
        try:
            self._error = self._run(in_background)
        except OSError as error:
            self._error = f"It could not be started: {error.strerror}."
        finally:
            self._process, self._activity = None, None
            self._ended = time.monotonic()
            self._took = self._ended - started
            self._running.release()
        if self._error and not self._stopped.is_set():
            _log.warning("The training failed: %s", self._error)
        return self._error is None

    def _run(self, in_background: bool) -> str | None:
        """Why it failed, if it did."""
        # -P keeps a stray module in the current folder from being imported.
        command = [sys.executable, "-P", "-m", "searchengine", "train"]
        with subprocess.Popen(
            [*command, "--index", self._folder.path],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as process:
            self._process = process
            if self._stopped.is_set():
                process.terminate()
            if in_background:
                with suppress(psutil.Error):
                    psutil.Process(process.pid).nice(_LOW_PRIORITY)
            output = process.communicate()[1]
        if not process.returncode:
            return None
        return output.strip().rpartition("\n")[2].removeprefix("Error: ") or "It was stopped."
