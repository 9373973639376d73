"""What a server that runs unattended needs: a health address, and a log."""

import json
import logging
import re
import sys
import time
from logging.handlers import WatchedFileHandler
from urllib.parse import quote

from flask import Blueprint, Flask, Response, g, request
from flask.typing import ResponseReturnValue

from searchengine.errors import SearchEngineError
from searchengine.web.context import is_published, person, searcher

service = Blueprint("service", __name__)

_log = logging.getLogger(__name__)
_requests = logging.getLogger("searchengine.web.requests")
_changes = logging.getLogger("searchengine.web.changes")
_MAX_CHANGE = 1000
_LINK_TOKEN = re.compile(r"(?<=/shared/)[^/]+|(?<=/links/)[^/]+")


@service.get("/health")
def health() -> ResponseReturnValue:
    """Whether the server is up and can read its index. It tells nothing of the photos."""
    if not is_published():
        return {"status": "waiting"}
    try:
        searcher()
    except SearchEngineError as error:
        _log.error("%s", error)
        return {"status": "failing"}, 503
    return {"status": "ok"}


def install(app: Flask) -> None:
    app.before_request(_start_clock)
    app.after_request(_log_request)


def start_log(path: str) -> None:
    """To a file, which may be rotated while we run, or to stderr for "-"."""
    handler = (
        logging.StreamHandler(sys.stderr)
        if path == "-"
        else WatchedFileHandler(path, encoding="utf-8", errors="backslashreplace")
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    logging.getLogger().addHandler(handler)
    for each in (_requests, _changes):
        each.setLevel(logging.INFO)


def log_change(what: str) -> None:
    _changes.info("change %s %s", _who(), _one_line(what[:_MAX_CHANGE]))


def _start_clock() -> None:
    g.started = time.perf_counter()


def _log_request(response: Response) -> Response:
    if _requests.isEnabledFor(logging.INFO):
        path = quote(_LINK_TOKEN.sub("-", request.path))
        # The sign-in page's `next` may be a link too.
        query = _LINK_TOKEN.sub("-", quote(request.query_string, "%&=+/"))
        took = 1000 * (time.perf_counter() - g.started)
        asked = f"{request.method} {path}{query and '?'}{query}"
        _requests.info("request %s %s %d %.0fms", _who(), asked, response.status_code, took)
    return response


def _who() -> str:
    return f"{request.remote_addr} {json.dumps(person().name or '-', ensure_ascii=False)}"


def _one_line(text: str) -> str:
    """So that nobody can forge a line of the log."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
