"""Links to a selection: making and withdrawing them, and all that their holders see."""

from functools import partial

import msgspec
from flask import Blueprint, Response, abort, render_template, url_for

from searchengine.store.links import Link, Links
from searchengine.store.selections import Selection
from searchengine.web import downloads
from searchengine.web.context import person, searcher, site
from searchengine.web.photos import picture
from searchengine.web.queries import pixels
from searchengine.web.selections import PHOTOS_A_PAGE, contact_sheet, paged, requested
from searchengine.web.service import log_change
from searchengine.web.typed import Json, typed

sharing = Blueprint("sharing", __name__)


class NewLink(msgspec.Struct, forbid_unknown_fields=True):
    days: float = 14
    originals: bool = False


@sharing.post("/api/selections/<selection_id>/links")
@typed
def create(selection_id: str, body: NewLink) -> tuple[Json, int]:
    """Make a link that shows the selection to whoever holds it."""
    selection = requested(selection_id)
    link = _links().create(selection.id, person().name or "", body.days, body.originals)
    log_change(f"selection {selection.id}: {body}")
    return {
        "token": link.token,
        "url": url_for(".page", token=link.token, _external=True),
        "expires_at": link.expires_at.isoformat(),
    }, 201


@sharing.delete("/api/selections/<selection_id>/links/<token>")
def withdraw(selection_id: str, token: str) -> Json:
    """Withdraw a link."""
    if token not in [link.token for link in _links().of(requested(selection_id).id)]:
        abort(404)
    _links().withdraw(token)
    log_change(f"selection {selection_id}: a link withdrawn")
    return {"token": token}


@sharing.get("/shared/<token>")
def page(token: str) -> str:
    link, selection = _shared(token)
    with site().outsiders.taken():
        shown = paged(selection, PHOTOS_A_PAGE)
        return render_template("selections/shared.html", link=link, **shown)


@sharing.get("/shared/<token>/sheet")
def sheet(token: str) -> str:
    _, selection = _shared(token)
    with site().outsiders.taken():
        return contact_sheet(selection, partial(url_for, ".thumbnail", token=token))


@sharing.get("/shared/<token>/<any(previews, originals):files>.zip")
def archive(token: str, files: downloads.Files) -> Response:
    link, selection = _shared(token)
    if files == "originals" and not link.originals:
        abort(403, "This link gives previews only.")
    return downloads.archive(selection.name, selection.image_ids, files)


@sharing.get("/shared/<token>/<id:image_id>/thumbnail.jpg")
def thumbnail(token: str, image_id: int) -> Response:
    _require_photo(token, image_id)
    return picture(pixels.thumbnail(searcher(), image_id))


@sharing.get("/shared/<token>/<id:image_id>/large.jpg")
def large(token: str, image_id: int) -> Response:
    _require_photo(token, image_id)
    with site().outsiders.taken():
        return picture(pixels.large(searcher(), image_id))


def _links() -> Links:
    return Links(site().index.folder)


def _shared(token: str) -> tuple[Link, Selection]:
    link = _links().find(token)
    selection = site().selections.find(link.selection_id) if link else None
    if not (link and selection):
        abort(410, "This link has expired, was withdrawn, or is not complete.")
    return link, selection


def _require_photo(token: str, image_id: int) -> None:
    if image_id not in _shared(token)[1].image_ids:
        abort(404)
