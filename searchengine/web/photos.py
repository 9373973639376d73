"""The photo page, and the pixels of photos and regions. Each is asked for by id."""

import os

from flask import Blueprint, Response, render_template, request, send_file

from searchengine.collection.folders import display
from searchengine.errors import SearchEngineError
from searchengine.text.words import tidy
from searchengine.web.context import searcher, site, whole_number
from searchengine.web.listing import Listing
from searchengine.web.queries import pixels
from searchengine.web.queries.lookup import position_of
from searchengine.web.queries.photos import has_pixels, named_areas, photo_details

photos = Blueprint("photos", __name__)

_COLOURS = 8
_DRIFT = 2
"""A correction can move a photo this far from the place that its address gives it."""


@photos.get("/photos/<id:image_id>")
def photo(image_id: int) -> str:
    details = photo_details(searcher(), image_id)
    areas = named_areas(details["regions"])
    listing = Listing.requested()
    return render_template(
        "photo.html",
        photo=details,
        areas=areas,
        colours={area["word"]: n % _COLOURS + 1 for n, area in enumerate(areas)},
        listing=listing,
        has_pixels=has_pixels(searcher()),
        shows_outlines=request.args.get("outlines") != "off",
        **_neighbours(listing, image_id),
    )


def _neighbours(listing: Listing, image_id: int) -> dict[str, object]:
    """The photo's `position` in the listing, and the position and id of those on either side."""
    position = whole_number("n") if listing.arguments else position_of(searcher(), image_id)
    start = max(position - _DRIFT, 0)
    try:
        found = listing.results(2 * _DRIFT + 1, start)
    except SearchEngineError:
        return {}  # The photo is worth showing even if its listing has expired.
    places = {n: result.image_id for n, result in enumerate(found.results, start)}
    own = next((n for n, each in places.items() if each == image_id), None)
    before, after = (position - 1, position) if own is None else (own - 1, own + 1)
    return {
        "position": own,
        "total": found.total,
        "previous": before in places and (before, places[before]),
        "next": after in places and (after, places[after]),
    }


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
