"""The app factory."""

from collections.abc import Sequence

from flask import Flask

from searchengine.errors import SearchEngineError
from searchengine.index import Index
from searchengine.web.api import api
from searchengine.web.context import Site
from searchengine.web.guards import LARGEST_BODY, Guard, add_headers
from searchengine.web.training import Trainer


def create_app(
    index: Index,
    *,
    password: str | None = None,
    names: Sequence[str] = (),
    notice: str | None = None,
) -> Flask:
    app = Flask("searchengine")
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.extensions["searchengine"] = Site(index, notice, Trainer(index.folder))
    app.before_request(Guard(password, names).check)
    app.after_request(add_headers)
    app.register_error_handler(SearchEngineError, lambda error: ({"error": str(error)}, 400))
    app.register_blueprint(api)
    return app
