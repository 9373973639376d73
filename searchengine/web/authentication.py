"""Finds out who is asking: by a session cookie, by HTTP Basic, or not at all."""

import hmac
import ipaddress
import os
import secrets
import threading
import time
import zlib
from collections import deque
from contextlib import suppress
from functools import cache

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

from searchengine.store.accounts import MAX_NAME, Account, Accounts, hash_password
from searchengine.store.layout import IndexFolder
from searchengine.text.words import tidy
from searchengine.web.access import STRANGER, Person

GUESSES_A_MINUTE = 10
WRONG_PASSWORD = "That name or password is wrong."
NEEDS_PASSWORD = "This server needs its password. Any user name will do."
BASIC = WWWAuthenticate("basic", {"realm": "searchengine", "charset": "UTF-8"})


class Authenticator:
    def __init__(self, folder: IndexFolder, password: str | None, is_public: bool) -> None:
        self.accounts = Accounts(folder)
        self.password = password
        # Servers on one host share their cookies, whatever their ports.
        self.cookie = f"searchengine-{zlib.crc32(os.fsencode(folder.path)):08x}"
        self._unknown = Person("visitor") if is_public else STRANGER
        self._is_open = not (password or is_public)
        self._guesses = _WrongGuesses()
        self._hashing = threading.Lock()
        self._key = secrets.token_bytes()
        self._proven: dict[str, bytes] = {}

    def is_open(self) -> bool:
        """Whether nobody is asked who they are. Removing the last account does not reopen it."""
        if self._is_open and self.accounts.exist():
            self._is_open = False
        return self._is_open

    def has_members(self) -> bool:
        """Whether anybody could sign in."""
        return bool(self.password) or self.accounts.exist()

    def identify(self) -> Person:
        if self.is_open():
            return Person("owner")
        token, given = request.cookies.get(self.cookie), request.authorization
        if token and (account := self.accounts.signed_in(token)):
            return Person(account.role, account.name, has_account=True)
        if not (given and given.password):
            return self._unknown
        name = given.username or ""
        if self._is_shared_password(given.password):
            typed = tidy(name[:MAX_NAME])
            return Person("admin", f"{typed or 'somebody'} (shared password)")
        if account := self.verify(name, given.password):
            return Person(account.role, account.name, has_account=True)
        raise Unauthorized(WRONG_PASSWORD, None, BASIC)

    def verify(self, name: str, password: str) -> Account | None:
        """The slow hash is paid once for a right password, and every time for a wrong one."""
        self._guesses.check()
        account = self.accounts.find(name)
        hashed = account.password_hash if account else ""
        proof = hmac.digest(self._key, f"{hashed}:{password}".encode(), "sha256")
        if account and hmac.compare_digest(proof, self._proven.get(account.name, b"")):
            return account
        # One at a time: a hash takes 32 MB, and guesses sent at once must count like any others.
        with self._hashing:
            self._guesses.check()
            if (account or _decoy()).has_password(password) and account:
                self._proven[account.name] = proof
                return account
            self._guesses.add()
        return None

    def _is_shared_password(self, given: str) -> bool:
        self._guesses.check()
        return bool(self.password and hmac.compare_digest(given.encode(), self.password.encode()))


class _WrongGuesses:
    """Those of the last minute, by address."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._guesses: deque[tuple[float, str]] = deque()

    def add(self) -> None:
        with self._lock:
            self._guesses.append((time.monotonic(), client_address()))

    def check(self) -> None:
        address = client_address()
        with self._lock:
            while self._guesses and self._guesses[0][0] < time.monotonic() - 60:
                self._guesses.popleft()
            if sum(who == address for _, who in self._guesses) >= GUESSES_A_MINUTE:
                raise TooManyRequests("Too many wrong passwords; wait a minute.", retry_after=60)


def client_address() -> str:
    """What limits are counted by. With IPv6, one household has a whole /64 to choose from."""
    text = request.remote_addr or ""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(text)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
    return text


@cache
def _decoy() -> Account:
    """Makes an unknown name take as long to refuse as a wrong password."""
    return Account("", "viewer", hash_password(secrets.token_urlsafe()))
