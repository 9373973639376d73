"""The app factory."""

import mimetypes
from collections.abc import Sequence
from dataclasses import is_dataclass

from flask import Flask
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import IntegerConverter

from searchengine.index import Index
from searchengine.resources import resource_folder
from searchengine.web import errors, formatting
from searchengine.web.api import api
from searchengine.web.console import console
from searchengine.web.context import Site
from searchengine.web.dashboard import dashboard
from searchengine.web.guards import MAX_BODY, Guard, add_headers
from searchengine.web.photos import photos
from searchengine.web.searching import searching
from searchengine.web.status import status, wait_for_results
from searchengine.web.training import Trainer
from searchengine.web.words import words


class _Id(IntegerConverter):
    regex = "[0-9]{1,15}"


class _Json(DefaultJSONProvider):
    @staticmethod
    def default(value: object) -> object:
        # Flask would call `asdict`, whose deep copy takes a quarter of a search's time.
        return vars(value) if is_dataclass(value) else DefaultJSONProvider.default(value)


def create_app(
    index: Index,
    *,
    password: str | None = None,
    names: Sequence[str] = (),
    notice: str | None = None,
) -> Flask:
    """Without a password it answers on loopback only. The rest is as for `server.listen`."""
    # The Windows registry often calls scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(
        "searchengine",
        template_folder=resource_folder("templates"),
        static_folder=resource_folder("static"),
    )
    app.json = _Json(app)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    app.extensions["searchengine"] = Site(index, notice, Trainer(index.folder))
    app.url_map.converters["id"] = _Id
    app.before_request(Guard(password, names).check)
    app.before_request(wait_for_results)
    app.after_request(add_headers)
    errors.install(app)
    formatting.install(app)
    for blueprint in (searching, photos, words, dashboard, console, status, api):
        app.register_blueprint(blueprint)
    return app
