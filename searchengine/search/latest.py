"""Keeps a searcher on the newest snapshot and the newest corrections."""

import threading

from searchengine.search.searcher import Searcher
from searchengine.store.layout import IndexFolder
from searchengine.store.snapshot import open_published


class Latest:
    def __init__(self, folder: IndexFolder) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._searcher: Searcher | None = None
        self._stamp: tuple[int, int] | None = None

    def searcher(self) -> Searcher:
        """Costs a look at two files, unless one has changed."""
        with self._lock:
            stamp = self._pointer_stamp()
            if self._searcher is None or stamp != self._stamp:
                # Nothing else holds the old snapshot, so it closes as its last search ends.
                self._searcher, self._stamp = Searcher(open_published(self._folder)), stamp
            searcher = self._searcher
        searcher.snapshot.refresh_corrections()
        return searcher

    def _pointer_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._folder.pointer.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
