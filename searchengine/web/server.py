"""Serves the app with waitress."""

import errno
import ipaddress
import logging
import os
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import waitress
from flask import Flask
from waitress import wasyncore

from searchengine.errors import SearchEngineError
from searchengine.index import Index
from searchengine.web.app import create_app
from searchengine.web.context import Site
from searchengine.web.guards import MAX_UPLOAD, is_loopback

_USUAL_PORTS = range(8000, 8100)
_THREADS = 48
"""More than visitors and downloads can hold between them; most only wait."""
_CONNECTIONS = 400
_GLANCE_SECONDS = 0.2
_FINISHING_SECONDS = 10
_STALLED_SECONDS = 120


class Server:
    """The port is taken from the start, so `url` can be announced before it runs."""

    def __init__(self, app: Flask, listener: socket.socket, url: str, proxy: str | None) -> None:
        self.app = app
        self.listener = listener
        self.url = url
        self._proxy = proxy
        self._stopping = threading.Event()
        # Not `Thread.join`: once that has been interrupted, it takes the thread for ended.
        self._stopped = threading.Event()

    @property
    def site(self) -> Site:
        found: Site = self.app.extensions["searchengine"]
        return found

    @contextmanager
    def running(self) -> Iterator[None]:
        """Answers in the background. On the way out, requests under way get time to finish."""
        self.site.trainer.follow(self.site.index)
        threading.Thread(target=self._run, daemon=True).start()
        try:
            yield
        finally:
            self._stopping.set()
            self.wait()
            self.site.trainer.stop()

    def wait(self) -> None:
        while not self._stopped.wait(1):  # On Windows, Ctrl-C cannot interrupt an endless wait.
            pass

    def _run(self) -> None:
        try:
            self._answer()
        finally:
            self._stopped.set()

    def _answer(self) -> None:
        # A page of thumbnails always queues for a moment, which is not worth a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        sockets: dict[int, Any] = {}
        server = self._waitress(sockets)

        def turn() -> None:
            wasyncore.loop(_GLANCE_SECONDS, use_poll=True, map=sockets, count=1)

        def is_busy() -> bool:
            channels = server.active_channels.values()
            return any(each.request or each.requests or each.total_outbufs_len for each in channels)

        while not self._stopping.is_set():
            turn()
        # The server's own `close` would also cut the line by which its threads wake this loop.
        wasyncore.dispatcher.close(server)
        deadline = time.monotonic() + _FINISHING_SECONDS
        quiet_turns = 0
        # One is not enough: a request may have arrived that has yet to be read.
        while quiet_turns < 2 and time.monotonic() < deadline:
            turn()
            quiet_turns = 0 if is_busy() else quiet_turns + 1
        for channel in list(server.active_channels.values()):
            channel.handle_close()
        server.task_dispatcher.shutdown()
        server.trigger.close()

    def _waitress(self, sockets: dict[int, Any]) -> Any:
        # One proxy, so only the last address of X-Forwarded-For counts: the one that it wrote.
        behind = {"trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
        return waitress.create_server(
            self.app,
            map=sockets,
            sockets=[self.listener],
            threads=_THREADS,
            connection_limit=_CONNECTIONS,
            ident="searchengine",
            # Up to twice the limit, the app itself refuses, in a page that says why.
            max_request_body_size=2 * MAX_UPLOAD,
            **(behind | {"trusted_proxy": self._proxy} if self._proxy else {}),
        )


def listen(
    index: Index,
    host: str = "127.0.0.1",
    port: int | None = None,
    password: str | None = None,
    *,
    names: Sequence[str] = (),
    notice: str | None = None,
    public: str | None = None,
    proxy: str | None = None,
) -> Server:
    """`names` are further host names that people use, and `notice` stands on every page.

    `public` is the query whose photos need no account. `proxy` is the address of a reverse proxy.
    """
    proxy = proxy and _proxy_address(proxy)
    app = create_app(index, password=password, names=[host, *names], notice=notice, public=public)
    exposed = [f"at {name or 'any address'}" for name in (host, *names) if not is_loopback(name)]
    if (exposed or proxy) and app.extensions["searchengine"].authenticator.is_open():
        raise SearchEngineError(
            f"Other machines could reach your photos {[*exposed, 'through the proxy'][0]}, so it "
            "needs a password or accounts: set SEARCHENGINE_PASSWORD, pass --password, or run "
            "`searchengine users add`."
        )
    listener = _bind(host, _USUAL_PORTS if port is None else [port])
    if stalled := getattr(socket, "TCP_USER_TIMEOUT", None):
        # Or a download that nobody reads would hold its thread for ever.
        listener.setsockopt(socket.IPPROTO_TCP, stalled, 1000 * _STALLED_SECONDS)
    address, port = listener.getsockname()[:2]
    shown = socket.gethostname() if address in ("0.0.0.0", "::") else host
    return Server(app, listener, f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/", proxy)


def _proxy_address(text: str) -> str:
    try:
        return str(ipaddress.ip_address(text))
    except ValueError:
        raise SearchEngineError(
            f"--proxy takes the IP address that the proxy connects from, such as 127.0.0.1, "
            f"and not {text}."
        ) from None


def _bind(host: str, ports: Sequence[int]) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = (
                    os.strerror(error.errno)
                    if error.errno and error.errno > 0
                    else "no such address"
                )
                raise SearchEngineError(f"Cannot listen on {host}:{port}: {cause}.") from error
    raise SearchEngineError(f"Port {ports[0]} is in use; choose another with --port.")
