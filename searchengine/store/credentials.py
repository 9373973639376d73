"""The SQLite file of accounts, sessions and links, and its backup. No DuckDB ever attaches it."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from searchengine.atomic import replacing
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store.backup import backup_path
from searchengine.store.layout import IndexFolder

_OWNER_ONLY = 0o600


class DamagedAccountsError(SearchEngineError):
    def __init__(self) -> None:
        super().__init__(
            "The index's accounts.sqlite is missing or damaged, so nobody can sign in; "
            "`searchengine check --repair` restores it."
        )


class Credentials:
    def __init__(self, folder: IndexFolder) -> None:
        self._folder = folder
        self._path = folder.accounts

    @property
    def backup(self) -> Path:
        self._folder.require()
        return backup_path(self._folder, "-accounts.sqlite")

    def read(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        if not self._exists():
            return []
        try:
            with closing(self._connect()) as connection:
                return connection.execute(query, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            if not os.access(self._path, os.R_OK):
                raise SearchEngineError(
                    f"{self._path} belongs to another system user; run as that user, or chown it."
                ) from error
            raise DamagedAccountsError from error

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, and then a new backup."""
        self._folder.require()
        try:
            if not self._exists():
                self._create()
            with closing(self._connect()) as connection:
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    yield connection
                # Writers take turns, so an older copy never replaces a newer one.
                connection.execute("BEGIN IMMEDIATE")
                self.backup.parent.mkdir(parents=True, exist_ok=True)
                _copy(self._path, self.backup)
        except (OSError, sqlite3.DatabaseError) as error:
            raise SearchEngineError(
                f"The accounts could not be saved or backed up: {error}."
            ) from error

    def is_damaged(self) -> bool:
        try:
            self.read("SELECT count(*) FROM accounts, sessions, links")
            return self.read("PRAGMA integrity_check") not in ([], [("ok",)])
        except DamagedAccountsError:
            return True

    def restore(self) -> bool:
        """Sets the file aside and brings back the backup. False if there is none."""
        if not self.backup.exists():
            return False
        if self._path.exists():
            self._path.replace(self._path.with_suffix(".damaged"))
        _copy(self.backup, self._path)
        return True

    def _exists(self) -> bool:
        """Losing the file must not pass for having no accounts, which lets everybody in."""
        if self._path.exists():
            return True
        if self._folder.stamp.exists() and self.backup.exists() and not self._path.exists():
            raise DamagedAccountsError
        return False

    def _create(self) -> None:
        """The file appears whole, and only once."""
        with FileLock(self._path.with_suffix(".lock")):
            if self._path.exists():
                return
            with replacing(self._path) as draft:
                draft.touch(_OWNER_ONLY)
                with closing(sqlite3.connect(draft)) as connection:
                    connection.executescript(sql("store/accounts"))

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(f"{self._path.as_uri()}?mode=rw", uri=True, timeout=30)


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        draft.touch(_OWNER_ONLY)
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(draft)) as new:
            old.backup(new)
