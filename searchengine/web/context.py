"""What a view needs: the app's index, and the request's arguments, checked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
from flask import abort, current_app, g, request

from searchengine.index import Index
from searchengine.search.searcher import Searcher
from searchengine.store.correcting import Corrections
from searchengine.store.selections import Selections
from searchengine.web.access import STRANGER, Person
from searchengine.web.authentication import Authenticator
from searchengine.web.claims import Claims
from searchengine.web.gallery import Gallery
from searchengine.web.queries.uploads import Uploads
from searchengine.web.training import Trainer
from searchengine.web.turns import Turns

MAX_RESULTS = 1000
MAX_NUMBER = 2**53


@dataclass(frozen=True)
class Site:
    index: Index
    notice: str | None
    trainer: Trainer
    authenticator: Authenticator
    names: frozenset[str]
    """The host names that it answers to."""
    gallery: Gallery | None
    selections: Selections
    uploads: Uploads = field(default_factory=Uploads)
    claims: Claims = field(default_factory=Claims)
    outsiders: Turns = field(
        default_factory=lambda: Turns(at_work=4, admitted=32, from_one_address=24)
    )
    """For the costly requests of visitors and of those who hold a link."""
    downloads: Turns = field(
        default_factory=lambda: Turns(at_work=6, admitted=6, from_one_address=3)
    )


class Paging(msgspec.Struct):
    """The arguments that `paging` reads."""

    limit: Annotated[int, msgspec.Meta(ge=0, le=MAX_RESULTS)] = 50
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0


def site() -> Site:
    found: Site = current_app.extensions["searchengine"]
    return found


def searcher() -> Searcher:
    """The same for the whole of a request, even if new results are published meanwhile."""
    if "searcher" not in g:
        g.searcher = latest_searcher()()
    found: Searcher = g.searcher
    return found


def latest_searcher() -> Callable[[], Searcher]:
    """Gives the latest results as the person who asks may see them, even after the request."""
    index = site().index
    if person().is_restricted_at(request.endpoint):
        return lambda: index.searcher.restricted_to("")
    return lambda: index.searcher


def person() -> Person:
    """Who asks."""
    found: Person = g.get("person", STRANGER)
    return found


def corrections() -> Corrections:
    """Signed by the person who asks."""
    name, unsigned = person().name, site().index.corrections
    return unsigned.by(name) if name else unsigned


def may(endpoint: str) -> bool:
    """Whether the person who asks may use the endpoint."""
    return endpoint in current_app.view_functions and person().may(endpoint)


def is_published() -> bool:
    return site().index.folder.pointer.exists()


def gallery_problem() -> str | None:
    """Why visitors see nothing, if that is so. An error page must not depend on the index."""
    gallery = site().gallery
    return gallery.problem(searcher()) if gallery and "searcher" in g else None


def pulse() -> dict[str, Any]:
    """What open pages poll, to show progress and notice new results."""
    snapshot = searcher().snapshot if is_published() else None
    return {
        "generation": snapshot.manifest.number if snapshot else None,
        "corrections_version": snapshot.corrections_version if snapshot else None,
        "activity": site().trainer.activity(),
        "training_error": site().trainer.error(),
        "learning": site().trainer.learning(),
    }


def whole_number(name: str, default: int = 0, maximum: int = MAX_NUMBER) -> int:
    if not (text := request.args.get(name, "").strip()):
        return default
    if not (text.isdecimal() and len(text) < 20 and int(text) <= maximum):
        abort(400, f"{name} is a whole number from 0 to {maximum:,}.")
    return int(text)


def paging(default_limit: int = 50) -> tuple[int, int]:
    """The limit and the offset."""
    return whole_number("limit", default_limit, MAX_RESULTS), whole_number("offset")


def min_probability() -> float | None:
    if not (text := request.args.get("min_probability", "").strip()):
        return None
    try:
        return float(text)
    except ValueError:
        abort(400, "min_probability is a number from 0 to 1.")
