"""The search page: the vocabulary in pictures, results, and search by example."""

from dataclasses import replace
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from searchengine.search import hints
from searchengine.search.facets import facets as find_facets
from searchengine.search.results import Result
from searchengine.search.similar import stacks
from searchengine.search.syntax import QueryError
from searchengine.search.terms import wanted_terms
from searchengine.web.context import paging, searcher, site
from searchengine.web.guards import MAX_UPLOAD
from searchengine.web.home import home_page
from searchengine.web.listing import Listing
from searchengine.web.queries.lookup import once_a_snapshot
from searchengine.web.queries.photos import has_pixels
from searchengine.web.typed import reads

searching = Blueprint("searching", __name__)

PHOTOS_A_PAGE = 60

_examples = once_a_snapshot(hints.examples)


class Slider(NamedTuple):
    rests_at: float
    """The highest of the words' cut-offs, so that moving it up lets no more in."""
    is_calibrated: bool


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


@searching.get("/api/facets")
@reads(Listing)
def facets() -> dict[str, object]:
    """The common values of fields among a search's results, each with the search that it opens."""
    listing = Listing.requested()
    return {"facets": find_facets(searcher(), listing.q, listing.min_probability)}


@searching.app_template_global()
def search_examples() -> list[hints.Example]:
    return _examples(searcher())


def _results_page(listing: Listing) -> str:
    limit, offset = paging(PHOTOS_A_PAGE)
    try:
        asked = found = listing.results(limit, offset)
        slider = None if listing.has_example else _slider(listing.q)
    except QueryError as error:
        return render_template("malformed.html", error=error)
    if slider and not found.total and not listing.closest:
        listing = replace(listing, closest=1)
        found = listing.results(limit, offset)
    results = [_labelled(result, listing.min_probability) for result in found.results]
    is_stacked = request.args.get("stacks") != "open" and has_pixels(searcher())
    return render_template(
        "results.html",
        listing=listing,
        asked_for=asked,
        found=found,
        piles=stacks(searcher(), results) if is_stacked else [[each] for each in results],
        positions={result.image_id: n for n, result in enumerate(results, offset)},
        offset=offset,
        next_offset=offset + limit if 0 < limit < found.total - offset else None,
        has_pixels=has_pixels(searcher()),
        slider=slider,
    )


def _labelled(result: Result, min_probability: float | None) -> Result:
    """A guess under its cut-off keeps its label only if that says how unlikely it is."""
    kept = [m for m in result.matches if m.passes or (m.calibrated and min_probability)]
    return replace(result, matches=kept)


def _slider(query: str) -> Slider | None:
    """None if no model has a part in the search."""
    terms, vocabulary = wanted_terms(searcher().read(query)), searcher().vocabulary
    words = [each for term in terms for word in term.words for each in vocabulary.expand(word)]
    ends = [(word.cutoff or 0, word.calibrated) for word in words if word.predicted]
    if any(term.described for term in terms):
        from searchengine.search.descriptions import CALIBRATED, CUTOFF

        ends.append((CUTOFF, CALIBRATED))
    if not ends:
        return None
    return Slider(max(ends)[0], all(is_calibrated for _, is_calibrated in ends))
