"""Links that show one selection to whoever holds them, until they expire or are withdrawn."""

import secrets
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from searchengine.errors import SearchEngineError
from searchengine.store.credentials import Credentials
from searchengine.store.layout import IndexFolder

MAX_DAYS = 365


class Link(NamedTuple):
    token: str
    selection_id: str
    author: str
    originals: bool
    """Whether its holder may download the files themselves, and not only previews."""
    expires_at: datetime


class Links:
    def __init__(self, folder: IndexFolder) -> None:
        self._file = Credentials(folder)

    def create(self, selection_id: str, author: str, days: float, originals: bool = False) -> Link:
        if not 0 < days <= MAX_DAYS:
            raise SearchEngineError(f"A link lasts up to {MAX_DAYS} days.")
        ends = datetime.now(UTC) + timedelta(days)
        link = Link(secrets.token_urlsafe(24), selection_id, author, originals, ends)
        with self._file.changing() as connection:
            connection.execute("DELETE FROM links WHERE expires_at < ?", [time.time()])
            row = (*link[:-1], ends.timestamp())
            connection.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?)", row)
        return link

    def find(self, token: str) -> Link | None:
        return next(iter(self._live("token", token)), None)

    def of(self, selection_id: str) -> list[Link]:
        return self._live("selection_id", selection_id)

    def withdraw(self, token: str) -> None:
        with self._file.changing() as connection:
            connection.execute("DELETE FROM links WHERE token = ?", [token])

    def _live(self, column: str, value: str) -> list[Link]:
        query = f"SELECT * FROM links WHERE {column} = ? AND expires_at > ? ORDER BY rowid"
        return [
            Link(token, selection_id, author, bool(originals), datetime.fromtimestamp(ends, UTC))
            for token, selection_id, author, originals, ends in self._file.read(
                query, (value, time.time())
            )
        ]
