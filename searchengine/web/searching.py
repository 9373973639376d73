"""The search page: the vocabulary in pictures, results, and search by example."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from searchengine.lexicon.relevance import CUTOFF as DESCRIPTION_CUTOFF
from searchengine.search.results import Results
from searchengine.search.similar import stacks
from searchengine.search.syntax import QueryError
from searchengine.web.context import paging, searcher, site
from searchengine.web.guards import MAX_UPLOAD
from searchengine.web.home import home_page
from searchengine.web.listing import Listing
from searchengine.web.queries.photos import has_pixels

searching = Blueprint("searching", __name__)

PHOTOS_A_PAGE = 60


@searching.get("/")
@searching.get("/search")
def search() -> str:
    listing = Listing.requested()
    if listing.q or listing.has_example:
        return _results_page(listing)
    return home_page() or _results_page(listing)


@searching.get("/photos")
def all_photos() -> str:
    return _results_page(Listing.requested())


@searching.post("/uploads")
def upload() -> ResponseReturnValue:
    return redirect(url_for(".search", upload=receive_upload()), 303)


def receive_upload() -> str:
    """Analyse the request's `photo`, and return its token."""
    request.max_content_length = MAX_UPLOAD
    if "photo" not in request.files:
        abort(400, "Send the photo as a file in the form field `photo`.")
    return site().uploads.add(searcher(), request.files["photo"].read())


def _results_page(listing: Listing) -> str:
    limit, offset = paging(PHOTOS_A_PAGE)
    try:
        found = listing.results(limit, offset)
    except QueryError as error:
        return render_template("malformed.html", error=error)
    is_stacked = request.args.get("stacks") != "open" and has_pixels(searcher())
    piles = stacks(searcher(), found.results) if is_stacked else [[r] for r in found.results]
    return render_template(
        "results.html",
        listing=listing,
        found=found,
        piles=piles,
        positions={result.image_id: n for n, result in enumerate(found.results, offset)},
        offset=offset,
        next_offset=offset + limit if 0 < limit < found.total - offset else None,
        page_size=PHOTOS_A_PAGE,
        has_pixels=has_pixels(searcher()),
        offers_text_model=searcher().could_have_text_model,
        **_slider(found),
    )


def _slider(found: Results) -> dict[str, object]:
    """The `cutoff` where it rests, None if no model has a part, and whether it is calibrated."""
    vocabulary = searcher().vocabulary
    words = [w for each in found.reading for text in each.words for w in vocabulary.exactly(text)]
    cutoffs = [word.cutoff or 0 for word in words if word.predicted]
    is_described = any(each.read_as == "description" for each in found.reading)
    return {
        "cutoff": min(cutoffs, default=DESCRIPTION_CUTOFF if is_described else None),
        "is_calibrated": not is_described and all(w.calibrated for w in words if w.predicted),
    }
