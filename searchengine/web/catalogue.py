"""The cataloguing screen, what it asks for as it goes, and the progress of the work."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec
from flask import Blueprint, render_template, request

from searchengine.search.hints import narrowed
from searchengine.search.results import Result
from searchengine.search.suggesting import SLOTS
from searchengine.web.context import MAX_RESULTS, paging, person, searcher, site
from searchengine.web.formatting import pixels_url
from searchengine.web.listing import Listing
from searchengine.web.queries.cards import bursts, cards, done_among, suggester
from searchengine.web.queries.lookup import image_row
from searchengine.web.queries.photos import require_pixels
from searchengine.web.queries.progress import folder_progress, words_to_check
from searchengine.web.queries.readings import readings
from searchengine.web.typed import Id, reads, typed

catalogue = Blueprint("catalogue", __name__)

_LOOK_AHEAD = 40
"""A burst is gathered from this many of the photos to come."""
_WORDS_TO_CHECK = 24
_FOLDERS_A_PAGE = 100

Words = Annotated[list[str], msgspec.Meta(max_length=1000)]


class Queue(msgspec.Struct):
    count: Annotated[int, msgspec.Meta(ge=0, le=20)] = 4
    skip: Annotated[list[Id], msgspec.Meta(max_length=20_000)] = []
    """The photos that the screen holds already, or has passed over."""
    start_with: Annotated[list[Id], msgspec.Meta(max_length=MAX_RESULTS)] = []
    """Photos for the first card, whether or not they are done or among the results."""
    bursts: bool = True


class Ticks(msgspec.Struct):
    image_id: Id
    present: Words = []
    absent: Words = []
    offered: Annotated[list[str], msgspec.Meta(max_length=SLOTS)] = []


class Typed(msgspec.Struct):
    text: Annotated[str, msgspec.Meta(max_length=1000)] = ""
    several: bool = True


@catalogue.get("/catalogue")
def screen() -> str:
    require_pixels(searcher())
    listing = Listing.requested()
    listing.results(0, 0)  # A query that makes no sense is refused here, on a page.
    return render_template("catalogue.html", listing=listing)


@catalogue.get("/progress")
def progress() -> str:
    limit, offset = paging(_FOLDERS_A_PAGE)
    return render_template(
        "progress.html",
        progress=folder_progress(searcher(), request.args.get("folder")),
        to_check=words_to_check(searcher(), _WORDS_TO_CHECK),
        unlearned=site().index.corrections.unlearned(),
        limit=limit,
        offset=offset,
    )


@catalogue.post("/api/catalogue/queue")
@reads(Listing)
@typed
def queue(body: Queue) -> dict[str, Any]:
    """The next results that are not done, with suggested words, and how many are left.

    Photos that another account was handed in the last minutes come last.
    """
    require_pixels(searcher())
    for image_id in body.start_with:
        image_row(searcher(), image_id)
    held = {*body.skip, *body.start_with}
    taken = site().claims.of_others(person().name)
    taken -= done_among(searcher(), taken)
    left, results = _not_done(Listing.requested(), len(held | taken) + _LOOK_AHEAD)
    results = [each for each in results if each.image_id not in held]
    results = sorted(results, key=lambda each: each.image_id in taken)[:_LOOK_AHEAD]
    groups = bursts(searcher(), results) if body.bursts else [[r.image_id] for r in results]
    found = cards(searcher(), [each for each in (body.start_with, *groups) if each][: body.count])
    photos = [photo for card in found for photo in card.photos]
    site().claims.claim(person().name, (photo["image_id"] for photo in photos))
    for photo in photos:
        for size in ("large", "thumbnail"):
            photo[size] = pixels_url(f"photos.{size}", image_id=photo["image_id"])
    return {"left": left, "cards": found}


@catalogue.post("/api/catalogue/suggestions")
@typed
def suggestions(body: Ticks) -> dict[str, Any]:
    """Words for a photo, given those that are known to be present and absent."""
    require_pixels(searcher())
    image_row(searcher(), body.image_id)
    found = suggester(searcher()).suggest(body.image_id, body.present, body.absent, body.offered)
    return {"suggestions": found}


@catalogue.get("/api/catalogue/readings")
@typed
def read_words(query: Typed) -> dict[str, Any]:
    """The words that a typed text may mean: known, completed, respelled or new."""
    return {"readings": readings(searcher().vocabulary, query.text, several=query.several)}


def _not_done(listing: Listing, count: int) -> tuple[int, list[Result]]:
    """How many of the results are not done, and the first of those."""
    if not (listing.has_example or listing.closest):
        found = replace(listing, q=narrowed(listing.q, "-is:done")).results(count, 0)
        return found.total, found.results
    results = listing.results(MAX_RESULTS, 0).results
    done = done_among(searcher(), [each.image_id for each in results])
    return len(results) - len(done), [each for each in results if each.image_id not in done]
