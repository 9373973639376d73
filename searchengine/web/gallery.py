"""The photos that `serve --public` shows: those that its query finds, or else none."""

import logging

from searchengine.errors import SearchEngineError
from searchengine.search.searcher import Searcher
from searchengine.text.numbers import counted

_log = logging.getLogger(__name__)


class Gallery:
    def __init__(self, query: str) -> None:
        # The empty query finds every photo, and is what an unset variable gives.
        if not query.strip():
            raise SearchEngineError("--public needs a query that says which photos are public.")
        self.query = query
        self._problem: str | None = None
        self._checked: int | None = None

    def within(self, searcher: Searcher, guesses: bool = True) -> Searcher | None:
        """One that sees the public photos alone. None if the query has stopped making sense."""
        try:
            restricted = searcher.restricted_to(self.query, guesses=guesses)
        except SearchEngineError as error:
            problem = f"Nothing is public, since the query of --public makes no sense: {error}"
            if problem != self._problem:
                _log.warning("%s", problem)
            self._problem = problem
            return None
        self._problem = None
        return restricted

    def problem(self, searcher: Searcher) -> str | None:
        """As visitors last found it, or as it is with each new snapshot."""
        if self._problem or self._checked != searcher.snapshot.manifest.number:
            self._checked = searcher.snapshot.manifest.number
            self.within(searcher)
        return self._problem

    def summary(self, searcher: Searcher) -> str:
        restricted = self.within(searcher)
        total = restricted.search("", 0).total if restricted else 0
        return f"Visitors see {counted(total, 'photo')}."
