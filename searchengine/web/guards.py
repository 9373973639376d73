"""Decides who may ask, and tells browsers what a page may do."""

import hmac
import ipaddress
import socket
import threading
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

from flask import Response, abort, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

MAX_BODY = 1_000_000
MAX_UPLOAD = 100_000_000
GUESSES_A_MINUTE = 10

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    # Or any site could show a photo, or learn its size, through an <img>.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, password: str | None, names: Sequence[str]) -> None:
        self._password = password
        machine = socket.gethostname()
        own = (machine, f"{machine.partition('.')[0]}.local", *names)
        self._names = {name.lower() for name in own}
        self._lock = threading.Lock()
        self._wrong_guesses: list[tuple[float, str | None]] = []

    def check(self) -> None:
        if not self._is_ours(_host_name()):
            abort(403, "This server does not answer to that host name; see `serve --allow-host`.")
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if is_cross_site() and not is_link:
            abort(403, "Another site can link to this one, and do nothing else.")
        if self._password:
            self._check_password(self._password)

    def _is_ours(self, name: str) -> bool:
        """A stranger can point a name at this machine, and so read it from a page of theirs."""
        if is_loopback(name):
            return True
        return bool(self._password and name) and (name in self._names or bool(_address(name)))

    def _check_password(self, password: str) -> None:
        given = request.authorization.password if request.authorization else None
        now, visitor = time.monotonic(), request.remote_addr
        with self._lock:
            self._wrong_guesses = [each for each in self._wrong_guesses if each[0] > now - 60]
            if sum(who == visitor for _, who in self._wrong_guesses) >= GUESSES_A_MINUTE:
                raise TooManyRequests("Too many wrong passwords; wait a minute.", retry_after=60)
            if given and hmac.compare_digest(given.encode(), password.encode()):
                return
            if given:
                self._wrong_guesses.append((now, visitor))
        challenge = WWWAuthenticate("basic", {"realm": "searchengine", "charset": "UTF-8"})
        raise Unauthorized(
            "This server needs its password. Any user name will do.", None, challenge
        )


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def is_cross_site() -> bool:
    """Browsers say where a request comes from; other programs say nothing and are no danger."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2].lower() != request.host.lower()


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""
