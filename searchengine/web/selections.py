"""Selections: their pages and their JSON routes."""

from collections.abc import Callable
from functools import partial

import msgspec
from flask import Blueprint, Response, abort, render_template, url_for

from searchengine.store.links import MAX_DAYS, Links
from searchengine.store.selections import Selection
from searchengine.web import downloads
from searchengine.web.context import MAX_RESULTS, corrections, may, paging, person, searcher, site
from searchengine.web.guards import require
from searchengine.web.listing import Listing
from searchengine.web.queries.records import records
from searchengine.web.service import log_change
from searchengine.web.typed import Id, Json, reads, typed

selections = Blueprint("selections", __name__)

PHOTOS_A_PAGE = 120


class NewSelection(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    image_ids: list[Id] = []


class SelectionChange(msgspec.Struct, forbid_unknown_fields=True):
    """With `add_results`, all that the address's arguments find is added."""

    name: str | None = None
    add: list[Id] = []
    remove: list[Id] = []
    add_results: bool = False


@selections.get("/selections")
def listing() -> str:
    return render_template("selections/listing.html", selections=_visible())


@selections.get("/selections/<selection_id>")
def page(selection_id: str) -> str:
    selection = requested(selection_id)
    can_share = may("sharing.create") and not site().authenticator.is_open()
    return render_template(
        "selections/page.html",
        links=Links(site().index.folder).of(selection.id) if can_share else None,
        max_days=MAX_DAYS,
        **paged(selection, PHOTOS_A_PAGE),
    )


@selections.get("/selections/<selection_id>/sheet")
def sheet(selection_id: str) -> str:
    return contact_sheet(requested(selection_id), partial(url_for, "photos.thumbnail"))


@selections.get("/selections/<selection_id>/<any(previews, originals):files>.zip")
def archive(selection_id: str, files: downloads.Files) -> Response:
    selection = requested(selection_id)
    if files == "originals":
        require("photos.original")
    return downloads.archive(selection.name, selection.image_ids, files)


@selections.get("/api/selections")
def every() -> Json:
    """The selections that you may open, the newest first."""
    return {"selections": [_summary(each) for each in _visible()]}


@selections.get("/api/selections/<selection_id>")
def one(selection_id: str) -> Json:
    """A selection, with the ids of its photos."""
    selection = requested(selection_id)
    return _summary(selection) | {"image_ids": selection.image_ids}


@selections.post("/api/selections")
@typed
def create(body: NewSelection) -> tuple[Json, int]:
    """Make a selection."""
    selection_id = site().selections.create(body.name, body.image_ids, corrections().author)
    log_change(f"selection {selection_id}: created as {body.name}")
    return _summary(requested(selection_id)), 201


@selections.patch("/api/selections/<selection_id>")
@typed
@reads(Listing)
def change(selection_id: str, body: SelectionChange) -> Json:
    """Rename a selection, or add and remove photos."""
    selection, author = requested(selection_id), corrections().author
    added = body.add + (Listing.requested().image_ids() if body.add_results else [])
    # Or a client could add any photo to a link that was meant to give them a few.
    if added and not may("sharing.create") and Links(site().index.folder).of(selection.id):
        abort(403, "While a selection is shared by a link, only a cataloguer can add to it.")
    site().selections.change(selection, author, name=body.name, add=added, remove=body.remove)
    log_change(f"selection {selection_id}: {body}")
    return _summary(requested(selection_id))


@selections.delete("/api/selections/<selection_id>")
def delete(selection_id: str) -> Json:
    """Delete a selection, which ends its links."""
    site().selections.delete(requested(selection_id), corrections().author)
    log_change(f"selection {selection_id}: deleted")
    return {"id": selection_id}


def requested(selection_id: str) -> Selection:
    selection = site().selections.find(selection_id)
    if not (selection and person().may_open_selection(selection.author)):
        abort(404)
    return selection


def paged(selection: Selection, default_limit: int) -> Json:
    limit, offset = paging(default_limit)
    shown = records(searcher(), selection.image_ids[offset : offset + limit])
    return {"selection": selection, "records": list(shown), "limit": limit, "offset": offset}


def contact_sheet(selection: Selection, thumbnail_url: Callable[..., str]) -> str:
    return render_template(
        "selections/sheet.html", thumbnail_url=thumbnail_url, **paged(selection, MAX_RESULTS)
    )


def _visible() -> list[Selection]:
    return [each for each in site().selections.all() if person().may_open_selection(each.author)]


def _summary(selection: Selection) -> Json:
    return {
        "id": selection.id,
        "name": selection.name,
        "author": selection.author,
        "photos": len(selection.image_ids),
        "missing": selection.missing,
    }
