"""The photo page, and the pixels of photos and regions. Each is asked for by id."""

import os

from flask import Blueprint, Response, render_template, request, send_file

from searchengine.collection.paths import display
from searchengine.errors import SearchEngineError
from searchengine.store.database import Row
from searchengine.text.words import tidy
from searchengine.web.context import searcher, site, whole_number
from searchengine.web.listing import Listing
from searchengine.web.queries import pixels
from searchengine.web.queries.lookup import image_row
from searchengine.web.queries.photos import (
    has_pixels,
    named_areas,
    outline_of,
    photo_details,
    record,
)

photos = Blueprint("photos", __name__)

_COLOURS = 8
_DRIFT = 2
"""A correction can move a photo this far from the place that its address gives it."""


@photos.get("/photos/<id:image_id>")
def photo(image_id: int) -> str:
    details, listing = photo_details(searcher(), image_id), Listing.requested()
    areas = named_areas(details["regions"])
    around, searched = _place_in(listing, details)
    for word, region_id in searched.items():
        # A searched word that names no region still shows where it was seen, without a label.
        if region_id and all(area["word"] != word for area in areas):
            path = outline_of(region_id, details["regions"])
            areas.append({"word": word, "region_id": region_id, "path": path, "middle": None})
    return render_template(
        "photo.html",
        photo=details,
        fields=record(searcher(), image_id),
        areas=areas,
        searched=searched,
        colours={area["word"]: n % _COLOURS + 1 for n, area in enumerate(areas)},
        listing=listing,
        has_pixels=has_pixels(searcher()),
        shows_outlines=request.args.get("outlines") == "all",
        **around,
    )


def _place_in(listing: Listing, photo: Row) -> tuple[dict[str, object], dict[str, int | None]]:
    """The photo's `position` in the listing, and the position and id of those on either side.

    Also the words that were searched for, each with the region behind it.
    """
    image_id = photo["image_id"]
    position = whole_number("n") if listing.arguments else image_row(searcher(), image_id)["row"]
    start = max(position - _DRIFT, 0)
    try:
        found = listing.results(2 * _DRIFT + 1, start)
    except SearchEngineError:
        return {}, {}  # The photo is worth showing even if its listing has expired.
    places = {n: result.image_id for n, result in enumerate(found.results, start)}
    own = next((n for n, each in places.items() if each == image_id), None)
    before, after = (position - 1, position) if own is None else (own - 1, own + 1)
    asked = {word for term in found.reading if not term.negated for word in term.words}
    searched = {
        w["word"]: w["region_id"] for w in photo["words"] if w["word"] in asked and w["found"]
    }
    if own is not None:
        searched |= {m.word: m.region_id for m in found.results[own - start].matches if m.region_id}
    return {
        "position": own,
        "total": found.total,
        "previous": before in places and (before, places[before]),
        "next": after in places and (after, places[after]),
    }, searched


@photos.get("/photos/<id:image_id>/thumbnail.jpg")
def thumbnail(image_id: int) -> Response:
    return picture(pixels.thumbnail(searcher(), image_id))


@photos.get("/photos/<id:image_id>/large.jpg")
def large(image_id: int) -> Response:
    return picture(pixels.large(searcher(), image_id))


@photos.get("/photos/<id:image_id>/original")
def original(image_id: int) -> Response:
    path = pixels.original(searcher(), image_id)
    name = tidy(display(os.fsencode(os.path.basename(path))))
    return send_file(path, "application/octet-stream", True, name, etag=False)


@photos.get("/regions/<id:region_id>/crop.webp")
def crop(region_id: int) -> Response:
    return picture(pixels.region_crop(searcher(), region_id), "image/webp")


@photos.get("/uploads/<token>.jpg")
def upload_preview(token: str) -> Response:
    return picture(site().uploads.find(searcher(), token).preview)


def picture(content: bytes, mimetype: str = "image/jpeg") -> Response:
    response = Response(content, mimetype=mimetype)
    if "v" in request.args:
        response.headers["Cache-Control"] = "private, max-age=86400"
    return response
