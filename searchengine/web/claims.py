"""Keeps cataloguers who work through the same backlog off each other's photos."""

import threading
import time
from collections.abc import Iterable

_CLAIM_SECONDS = 600


class Claims:
    """Who was last handed each photo, for a while. It only orders the work, and locks nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._claims: dict[int, tuple[str | None, float]] = {}

    def of_others(self, name: str | None) -> set[int]:
        oldest = time.monotonic() - _CLAIM_SECONDS
        with self._lock:
            self._claims = {n: claim for n, claim in self._claims.items() if claim[1] > oldest}
            return {n for n, (holder, _) in self._claims.items() if holder != name}

    def claim(self, name: str | None, image_ids: Iterable[int]) -> None:
        with self._lock:
            self._claims |= dict.fromkeys(image_ids, (name, time.monotonic()))
