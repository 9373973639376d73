"""Bounds costly work, so that no crowd can take the server from the people who run it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

from searchengine.web.authentication import client_address


class Turns:
    """First come, first served: with a semaphore, newcomers can overtake a request for ever."""

    def __init__(self, at_work: int, admitted: int, from_one_address: int) -> None:
        """Those admitted beyond `at_work` wait; any more are refused at once."""
        self._at_work = at_work
        self._admitted = admitted
        self._from_one_address = from_one_address
        self._lock = threading.Lock()
        self._queue: list[tuple[str, threading.Event]] = []

    @contextmanager
    def taken(self) -> Iterator[None]:
        address, turn = client_address(), threading.Event()
        with self._lock:
            own = sum(each == address for each, _ in self._queue)
            if len(self._queue) >= self._admitted or own >= self._from_one_address:
                raise TooManyRequests("The server is busy; try again shortly.", retry_after=5)
            self._queue.append((address, turn))
            self._let_in()
        try:
            turn.wait()
            yield
        finally:
            with self._lock:
                self._queue.remove((address, turn))
                self._let_in()

    def _let_in(self) -> None:
        for _, turn in self._queue[: self._at_work]:
            turn.set()
