"""Keeps an index up to date for as long as a server runs, whatever goes wrong in a run."""

import logging
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Any

import duckdb
import watchfiles

from searchengine.errors import SearchEngineError
from searchengine.pipeline.request import Summary
from searchengine.store.layout import IndexFolder
from searchengine.store.lock import IndexBusyError
from searchengine.store.problems import read_problems, record_failure
from searchengine.store.snapshot import open_published

RESCAN_SECONDS = 120
"""Network drives send no events, nor does a drive that is plugged in again."""

_QUIET_SECONDS, _MAX_WAIT_SECONDS = 1, 30
"""A copy of many files is left to pause before it is read."""
_BUSY_SECONDS = 5
_EVERY_RUN = ("workers", "scheduler")

_log = logging.getLogger(__name__)


def keep_indexed(
    folder: IndexFolder,
    index: Callable[..., Summary],
    arguments: Mapping[str, Any],
    report: Callable[[Summary], None],
) -> None:
    """Calls `index(**arguments)`, which is `Index.index`, and again after every change.

    `report` gets the first run's summary, and any later one with news. Only Ctrl-C ends it, or the
    refusal of a first request that leaves nothing to serve.
    """
    runs = _Runs(folder, index, arguments, report)
    with closing(Watcher(folder)) as watcher:
        # From before the first run, so that no change made during a run is missed.
        watcher.watch(runs.sources())
        while True:
            runs.bring_up_to_date(watcher)
            watcher.watch(runs.sources())
            watcher.wait()


class _Runs:
    def __init__(
        self,
        folder: IndexFolder,
        index: Callable[..., Summary],
        arguments: Mapping[str, Any],
        report: Callable[[Summary], None],
    ) -> None:
        self._folder, self._index, self._report = folder, index, report
        self._usual = {name: arguments[name] for name in _EVERY_RUN if name in arguments}
        self._arguments = dict(arguments)
        self._notes: list[str] | None = None
        self._failure: str | None = None

    def sources(self) -> set[str]:
        """The folders and tables: those that were named, and those that the index has."""
        named = [self._arguments.get(name, ()) for name in ("folders", "keywords")]
        paths = {os.path.abspath(os.path.expanduser(path)) for some in named for path in some}
        with (
            suppress(SearchEngineError, OSError, duckdb.Error),
            closing(open_published(self._folder)) as snapshot,
        ):
            paths |= {os.fsdecode(row["path"]) for row in snapshot.rows("FROM catalog.sources")}
        return paths

    def bring_up_to_date(self, watcher: "Watcher") -> None:
        if (error := self._run(self._arguments, watcher)) is None:
            self._arguments, self._failure = self._usual, None
            return
        is_published = self._folder.pointer.exists()
        if not (is_published or read_problems(self._folder)):
            raise error
        if is_published and self._arguments != self._usual:
            # A bad folder or table among the arguments must not hold up those that it has.
            self._run(self._usual, watcher)
        if (failure := record_failure(self._folder, error)) != self._failure:
            is_expected = isinstance(error, SearchEngineError)
            _log.error("%s", failure, exc_info=None if is_expected else error)
        self._failure = failure

    def _run(self, arguments: dict[str, Any], watcher: "Watcher") -> Exception | None:
        run = partial(self._index, **arguments, live=True, should_pause=watcher.has_changes)
        while True:
            try:
                self._report_news(run())
            except IndexBusyError:
                time.sleep(_BUSY_SECONDS)
            except Exception as error:
                return error
            else:
                return None

    def _report_news(self, summary: Summary) -> None:
        counts = (summary.added, summary.changed, summary.moved, summary.removed, summary.trained)
        if self._notes is None or any(counts) or not set(summary.notes) <= set(self._notes):
            self._report(summary)
        self._notes = summary.notes


class Watcher:
    """Notes changes in the background, so also while a run is under way."""

    def __init__(self, folder: IndexFolder) -> None:
        self._ours = os.path.join(folder.path, "")
        self._changed, self._stop = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._watched: dict[str, int] = {}

    def has_changes(self) -> bool:
        return self._changed.is_set()

    def watch(self, paths: set[str]) -> None:
        """Starts again only if need be: a folder that was replaced or mounted has another inode."""
        present = {}
        for path in paths:
            with suppress(OSError):
                present[path] = os.stat(
                    path if os.path.isdir(path) else os.path.dirname(path)
                ).st_ino
        if present == self._watched and all(thread.is_alive() for thread in self._threads):
            return
        self.close()
        self._watched, self._stop = present, threading.Event()
        folders = {os.path.realpath(path) for path in present if os.path.isdir(path)}
        tables = {os.path.realpath(path) for path in present} - folders
        # Saving a table replaces the file, which would end a watch on the file itself.
        for places, only in ((folders, None), (set(map(os.path.dirname, tables)), tables)):
            if places:
                thread = threading.Thread(target=self._note, args=(places, only), daemon=True)
                self._threads.append(thread)
                thread.start()

    def wait(self) -> None:
        """Until it is worth scanning again."""
        deadline = time.monotonic() + RESCAN_SECONDS
        # In steps: on Windows, Ctrl-C cannot interrupt a wait.
        while time.monotonic() < deadline and not self._changed.wait(1):
            pass
        deadline = time.monotonic() + _MAX_WAIT_SECONDS
        while self._changed.is_set() and time.monotonic() < deadline:
            self._changed.clear()
            time.sleep(_QUIET_SECONDS)
        self._changed.clear()

    def close(self) -> None:
        self._stop.set()
        while self._threads:
            self._threads.pop().join()

    def _note(self, places: set[str], only: set[str] | None) -> None:
        def matters(_: watchfiles.Change, path: str) -> bool:
            is_ours = os.path.join(path, "").startswith(self._ours)
            return path in only if only else not (is_ours or os.path.basename(path).startswith("."))

        try:
            for _ in watchfiles.watch(
                *places,
                watch_filter=matters,
                debounce=400,
                step=200,
                stop_event=self._stop,
                recursive=not only,
                ignore_permission_denied=True,
                # On WSL it would otherwise list the whole tree three times a second.
                force_polling=False,
            ):
                self._changed.set()
        except (OSError, RuntimeError) as error:
            # The system may be out of watches, or a name may not be text; the clock still works.
            _log.info("Changes in %s will be found by the clock: %s", ", ".join(places), error)
