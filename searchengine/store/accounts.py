"""Accounts, their passwords and their sessions."""

import hashlib
import secrets
import sqlite3
import time
import unicodedata
from datetime import timedelta
from typing import Literal, NamedTuple, get_args

from searchengine.errors import SearchEngineError
from searchengine.store.credentials import Credentials
from searchengine.store.layout import IndexFolder
from searchengine.text.words import tidy

Role = Literal["viewer", "cataloguer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""

MAX_NAME = 64
MIN_PASSWORD, MAX_PASSWORD = 8, 1000
SESSION_LENGTH = timedelta(days=30)


class Account(NamedTuple):
    name: str
    role: Role
    password_hash: str

    def has_password(self, password: str) -> bool:
        """Slow by design."""
        from werkzeug.security import check_password_hash

        return check_password_hash(self.password_hash, _composed(password))


class Accounts:
    """Any process may change them at any time; a server follows from its next request."""

    def __init__(self, folder: IndexFolder) -> None:
        self._file = Credentials(folder)

    def exist(self) -> bool:
        return bool(self._file.read("SELECT 1 FROM accounts LIMIT 1"))

    def all(self) -> list[Account]:
        return self._select("ORDER BY key")

    def find(self, name: str) -> Account | None:
        return next(iter(self._select("WHERE key = ?", _key(name))), None)

    def add(self, name: str, role: Role, password: str) -> None:
        name = tidy(name)
        # HTTP Basic ends a name at a colon, brackets mark a name that nobody has checked, and a
        # name is also a part of an address.
        if not (name.strip(".") and len(name) <= MAX_NAME) or set(name) & set(":()/"):
            raise SearchEngineError(
                f"A name has 1 to {MAX_NAME} characters, and no colon, slash or bracket."
            )
        row = (_key(name), name, _checked(role), hash_password(password))
        with self._file.changing() as connection:
            insert = "INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, ?)"
            if not connection.execute(insert, row).rowcount:
                raise SearchEngineError(f"There is already an account named {name}.")

    def set_role(self, name: str, role: Role) -> None:
        with self._file.changing() as connection:
            _change(connection, "UPDATE accounts SET role = ?", name, _checked(role))

    def set_password(self, name: str, password: str) -> None:
        """Signs the account out everywhere."""
        hashed = hash_password(password)
        with self._file.changing() as connection:
            _change(connection, "UPDATE accounts SET password_hash = ?", name, hashed)
            connection.execute("DELETE FROM sessions WHERE key = ?", [_key(name)])

    def remove(self, name: str) -> None:
        """Its corrections and selections stay. Its sessions and the links that it gave out end."""
        with self._file.changing() as connection:
            named = "SELECT name FROM accounts WHERE key = ?"
            connection.execute(f"DELETE FROM links WHERE author IN ({named})", [_key(name)])
            connection.execute("DELETE FROM sessions WHERE key = ?", [_key(name)])
            _change(connection, "DELETE FROM accounts", name)

    def start_session(self, account: Account) -> str:
        """The token for a cookie. It is void if the password has changed since it was checked."""
        token, now = secrets.token_urlsafe(), time.time()
        ends = now + SESSION_LENGTH.total_seconds()
        with self._file.changing() as connection:
            connection.execute("DELETE FROM sessions WHERE expires_at < ?", [now])
            connection.execute(
                "INSERT INTO sessions SELECT ?, key, ? FROM accounts WHERE password_hash = ?",
                [_digest(token), ends, account.password_hash],
            )
        return token

    def signed_in(self, token: str) -> Account | None:
        live = "JOIN sessions USING (key) WHERE token_hash = ? AND expires_at > ?"
        return next(iter(self._select(live, _digest(token), time.time())), None)

    def end_session(self, token: str) -> None:
        with self._file.changing() as connection:
            connection.execute("DELETE FROM sessions WHERE token_hash = ?", [_digest(token)])

    def is_damaged(self) -> bool:
        return self._file.is_damaged()

    def restore(self) -> bool:
        """From the backup, links included. False if there is none."""
        return self._file.restore()

    def _select(self, clauses: str, *parameters: object) -> list[Account]:
        query = f"SELECT name, role, password_hash FROM accounts {clauses}"
        return [Account(*row) for row in self._file.read(query, parameters)]


def hash_password(password: str) -> str:
    from werkzeug.security import generate_password_hash

    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise SearchEngineError(f"A password has {MIN_PASSWORD} to {MAX_PASSWORD:,} characters.")
    return generate_password_hash(_composed(password))


def _change(connection: sqlite3.Connection, statement: str, name: str, *values: str) -> None:
    if not connection.execute(f"{statement} WHERE key = ?", [*values, _key(name)]).rowcount:
        raise SearchEngineError(f"There is no account named {name}.")


def _checked(role: Role) -> Role:
    if role not in ROLES:
        raise SearchEngineError(f"A role is one of {', '.join(ROLES)}.")
    return role


def _composed(text: str) -> str:
    """Keyboards differ in how they send an accent."""
    return unicodedata.normalize("NFC", text)


def _key(name: str) -> str:
    return tidy(name).casefold()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
