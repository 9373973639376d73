"""Turns an error into a page, or into JSON under /api/."""

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from searchengine.errors import SearchEngineError
from searchengine.search.syntax import QueryError
from searchengine.store.lock import IndexBusyError
from searchengine.store.manifest import NotPublishedError
from searchengine.web.queries.lookup import NotFoundError

_STATUSES = {NotFoundError: 404, IndexBusyError: 409, NotPublishedError: 503}
_TURNED_AWAY = (401, 403, 429)
_MESSAGES = {
    404: "There is nothing at this address.",
    500: "Something went wrong. The terminal that runs the server has the details.",
}


def install(app: Flask) -> None:
    app.register_error_handler(SearchEngineError, _explain)
    app.register_error_handler(HTTPException, _refuse)


def _explain(error: SearchEngineError) -> Response:
    suggestion = error.suggestion if isinstance(error, QueryError) else None
    return _reply(_STATUSES.get(type(error), 400), str(error), suggestion)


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
    if status in _TURNED_AWAY:
        return Response(message, status, mimetype="text/plain")
    return make_response(render_template("error.html", message=message, status=status), status)
