"""Serves the app with waitress."""

import errno
import logging
import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass

import waitress
from flask import Flask

from searchengine.errors import SearchEngineError
from searchengine.index import Index
from searchengine.web.app import create_app
from searchengine.web.guards import MAX_UPLOAD, is_loopback

_USUAL_PORTS = range(8000, 8100)
_THREADS = 8


@dataclass(frozen=True)
class Server:
    """The port is taken from the start, so `url` can be announced before `run`."""

    app: Flask
    listener: socket.socket
    url: str

    def run(self) -> None:
        # A page of thumbnails always queues for a moment, which is not worth a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        waitress.create_server(
            self.app,
            sockets=[self.listener],
            threads=_THREADS,
            ident="searchengine",
            asyncore_use_poll=True,
            # Up to twice the limit, the app itself refuses, in a page that says why.
            max_request_body_size=2 * MAX_UPLOAD,
        ).run()


def listen(
    index: Index,
    host: str = "127.0.0.1",
    port: int | None = None,
    password: str | None = None,
    *,
    names: Sequence[str] = (),
    notice: str | None = None,
) -> Server:
    """`names` are further host names that visitors use, and `notice` stands on every page."""
    exposed = [name for name in (host, *names) if not is_loopback(name)]
    if exposed and not password:
        raise SearchEngineError(
            f"Other machines could reach your photos at {exposed[0] or 'any address'}, so it "
            "needs a password: set SEARCHENGINE_PASSWORD or pass --password."
        )
    listener = _bind(host, _USUAL_PORTS if port is None else [port])
    address, port = listener.getsockname()[:2]
    shown = socket.gethostname() if address in ("0.0.0.0", "::") else host
    url = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"
    app = create_app(index, password=password, names=[host, *names], notice=notice)
    return Server(app, listener, url)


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
