"""Waits for a change in the folders and tables of an index."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

import watchfiles

from searchengine.store.status import Status

RESCAN_SECONDS = 120
"""Network drives send no events, nor does a drive that is plugged in again."""

_QUIET_MILLISECONDS = 1000
"""A copy of many files is left to pause before it is read."""


def changes(status: Status) -> Iterator[None]:
    """Yields whenever it is worth scanning again. Changes made meanwhile are not missed."""
    folders = [each["path"] for each in status.sources if each["kind"] == "folder"]
    tables = {each["path"] for each in status.sources if each["kind"] != "folder"}

    def matters(_: watchfiles.Change, path: str) -> bool:
        return not path.startswith(status.path + os.sep) and not os.path.basename(path).startswith(
            "."
        )

    while True:
        present = [path for path in (*folders, *tables) if os.path.exists(path)]
        # The system may be out of watches, or a name may not be text; the clock still works.
        with suppress(OSError, RuntimeError):
            events = watchfiles.watch(
                *present,
                watch_filter=matters,
                step=_QUIET_MILLISECONDS,
                debounce=30 * _QUIET_MILLISECONDS,
                rust_timeout=1000 * RESCAN_SECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            for changed in events:
                yield
                # Saving a table replaces the file, which ends the watch on it.
                if not changed or any(path in tables for _, path in changed):
                    break
            continue
        time.sleep(RESCAN_SECONDS)
        yield
