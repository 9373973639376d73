"""Turns an error into a page, or into JSON under /api/."""

import logging

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from searchengine.errors import SearchEngineError
from searchengine.search.syntax import QueryError
from searchengine.store.credentials import DamagedAccountsError
from searchengine.store.layout import DamagedIndexError
from searchengine.store.lock import IndexBusyError
from searchengine.store.manifest import NotPublishedError
from searchengine.web.access import Rank
from searchengine.web.context import person
from searchengine.web.queries.lookup import NotFoundError

_log = logging.getLogger(__name__)

_STATUSES = {
    NotFoundError: 404,
    IndexBusyError: 409,
    NotPublishedError: 503,
    DamagedAccountsError: 503,
    DamagedIndexError: 503,
}
_SAFE_TO_SHOW = (QueryError, DamagedAccountsError)
_MESSAGES = {
    404: "There is nothing at this address.",
    500: "Something went wrong. The server's log or terminal has the details.",
    503: "The photos cannot be shown at the moment; try again later.",
}


def install(app: Flask) -> None:
    app.register_error_handler(SearchEngineError, _explain)
    app.register_error_handler(HTTPException, _refuse)


def _explain(error: SearchEngineError) -> Response:
    status = _STATUSES.get(type(error), 400)
    reader: Rank = "cataloguer" if isinstance(error, DamagedIndexError) else "viewer"
    if not (person().is_at_least(reader) or isinstance(error, _SAFE_TO_SHOW)):
        # The message may hold a path.
        _log.error("%s", error)
        return _reply(*((404, _MESSAGES[404]) if status == 404 else (503, _MESSAGES[503])))
    suggestion = error.suggestion if isinstance(error, QueryError) else None
    return _reply(status, str(error), suggestion)


def _refuse(error: HTTPException) -> Response:
    status = error.code or 500
    message = _MESSAGES.get(status, error.description or error.name)
    if isinstance(error, RequestEntityTooLarge):
        message = (
            f"That is larger than the limit of {(request.max_content_length or 0) / 1e6:g} MB."
        )
    response = _reply(status, message)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response


def _reply(status: int, message: str, suggestion: str | None = None) -> Response:
    if request.path.startswith("/api/"):
        extra = {"suggestions": [suggestion]} if suggestion else {}
        return make_response(jsonify(error=message, **extra), status)
    if "person" not in g:  # turned away before we knew who asks
        return Response(message, status, mimetype="text/plain")
    return make_response(render_template("error.html", message=message, status=status), status)
