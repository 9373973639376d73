"""Bounds costly work, so that no crowd can take the server from the people who run it."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

from searchengine.web.authentication import client_address


class Turns:
    def __init__(self, at_work: int, admitted: int, from_one_address: int) -> None:
        """Those admitted beyond `at_work` wait; any more are refused at once."""
        self._at_work = threading.Semaphore(at_work)
        self._limits = (admitted, from_one_address)
        self._lock = threading.Lock()
        self._admitted: Counter[str] = Counter()

    @contextmanager
    def taken(self) -> Iterator[None]:
        address, (in_all, from_one) = client_address(), self._limits
        with self._lock:
            if self._admitted.total() >= in_all or self._admitted[address] >= from_one:
                raise TooManyRequests("The server is busy; try again shortly.", retry_after=5)
            self._admitted[address] += 1
        try:
            with self._at_work:
                yield
        finally:
            with self._lock:
                self._admitted -= Counter([address])
