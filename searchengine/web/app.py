"""The app factory."""

import importlib
import mimetypes
import pkgutil
from collections.abc import Sequence
from dataclasses import is_dataclass
from pathlib import Path

import msgspec
from flask import Blueprint, Flask, render_template, request
from flask.json.provider import DefaultJSONProvider
from werkzeug.routing import IntegerConverter

from searchengine.index import Index
from searchengine.resources import resource_folder
from searchengine.store.manifest import NotPublishedError
from searchengine.store.selections import Selections
from searchengine.web import errors, formatting, service
from searchengine.web.authentication import Authenticator
from searchengine.web.context import Site, gallery_problem, is_published, may, person
from searchengine.web.gallery import Gallery
from searchengine.web.guards import MAX_BODY, add_headers, check_request, own_names
from searchengine.web.public import answer_visitor
from searchengine.web.training import Trainer

_NEED_NO_RESULTS = {None, "static", "api.search", "api.status"}
_BLUEPRINTS_WITHOUT_PHOTOS = {"accounts", "openapi", "service"}


class _Id(IntegerConverter):
    regex = "[0-9]{1,15}"


class _Json(DefaultJSONProvider):
    @staticmethod
    def default(value: object) -> object:
        if isinstance(value, msgspec.Struct):
            return msgspec.structs.asdict(value)
        # Flask would call `asdict`, whose deep copy takes a quarter of a search's time.
        return vars(value) if is_dataclass(value) else DefaultJSONProvider.default(value)


def create_app(
    index: Index,
    *,
    password: str | None = None,
    names: Sequence[str] = (),
    notice: str | None = None,
    public: str | None = None,
) -> Flask:
    """The arguments are as for `server.listen`."""
    # The Windows registry often calls scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(
        "searchengine",
        template_folder=resource_folder("templates"),
        static_folder=resource_folder("static"),
    )
    app.json = _Json(app)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    gallery = None if public is None else Gallery(public)
    authenticator = Authenticator(index.folder, password, is_public=bool(gallery))
    selections = Selections(index.folder, lambda: index.snapshot)
    app.extensions["searchengine"] = Site(
        index, notice, Trainer(index.folder), authenticator, own_names(names), gallery, selections
    )
    app.url_map.converters["id"] = _Id
    service.install(app)
    app.before_request(check_request)
    app.before_request(answer_visitor)
    app.before_request(_wait_for_results)
    app.after_request(add_headers)
    errors.install(app)
    formatting.install(app)
    for function in (gallery_problem, may, person):
        app.add_template_global(function)
    for blueprint in _blueprints():
        app.register_blueprint(blueprint)
    return app


def _blueprints() -> list[Blueprint]:
    """Those that the modules of this package define."""
    names = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = [importlib.import_module(f"{__package__}.{name}") for name in names]
    found = (value for module in modules for value in vars(module).values())
    return list(dict.fromkeys(each for each in found if type(each) is Blueprint))


def _wait_for_results() -> str | None:
    """Until the first results are published, every page shows the indexer's progress."""
    if request.endpoint in _NEED_NO_RESULTS or request.blueprint in _BLUEPRINTS_WITHOUT_PHOTOS:
        return None
    if is_published():
        return None
    if request.path.startswith("/api/") or not person().is_at_least("viewer"):
        raise NotPublishedError("The index has no results yet.")
    return render_template("waiting.html")
