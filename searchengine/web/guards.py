"""Turns away requests that may not be made, and tells browsers what a page may do."""

import ipaddress
import socket
from collections.abc import Sequence
from typing import NoReturn
from urllib.parse import urlsplit

from flask import Response, abort, g, redirect, request, url_for
from werkzeug.exceptions import Unauthorized

from searchengine.web.access import MIN_RANKS
from searchengine.web.authentication import BASIC, NEEDS_PASSWORD
from searchengine.web.context import person, site

MAX_BODY = 1_000_000
MAX_UPLOAD = 100_000_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    # Or any site could show a photo, or learn its size, through an <img>.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_request() -> None:
    """Runs before every view."""
    if not _is_ours(_host_name()):
        abort(403, "This server does not answer to that host name; see `serve --allow-host`.")
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if is_cross_site() and not is_link:
        abort(403, "Another site can link to this one, and do nothing else.")
    g.person = site().authenticator.identify()
    if request.endpoint:
        require(request.endpoint)
    elif person().rank == "stranger":
        _ask_who()


def require(endpoint: str) -> None:
    """Refuses a person who may not use the endpoint."""
    if person().may(endpoint):
        return
    if not person().is_at_least("viewer"):
        _ask_who()
    least = MIN_RANKS.get(endpoint)
    abort(403, f"That takes the role of {least}." if least else "No role may use this address.")


def _ask_who() -> NoReturn:
    authenticator = site().authenticator
    if not authenticator.accounts.exist():
        if authenticator.password:
            raise Unauthorized(NEEDS_PASSWORD, None, BASIC)
        abort(403, "That is not public.")
    is_page = "text/html" in request.accept_mimetypes.values() and request.method == "GET"
    if is_page and not request.path.startswith("/api/"):
        abort(redirect(url_for("accounts.sign_in_page", next=request.full_path.rstrip("?")), 303))
    # A challenge would open the browser's own dialog over a page whose session has ended.
    is_browser = "Sec-Fetch-Site" in request.headers or authenticator.cookie in request.cookies
    raise Unauthorized("Sign in to do that.", None, None if is_browser else BASIC)


def _is_ours(name: str) -> bool:
    """A stranger can point a name at this machine, and so read it from a page of theirs."""
    if is_loopback(name):
        return True
    is_known = bool(name) and (name in site().names or bool(_address(name)))
    return is_known and not site().authenticator.is_open()


def own_names(names: Sequence[str]) -> frozenset[str]:
    machine = socket.gethostname()
    return frozenset(name.lower() for name in (machine, f"{machine.split('.')[0]}.local", *names))


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def is_cross_site() -> bool:
    """Browsers say where a request comes from; other programs say nothing and are no danger."""
    if source := request.headers.get("Sec-Fetch-Site"):
        return source not in ("same-origin", "none")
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
