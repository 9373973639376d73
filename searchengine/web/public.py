"""What a visitor gets at the ordinary addresses. These views know only the public photos."""

from collections.abc import Callable
from typing import Literal

from flask import Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from searchengine.lexicon.predict import STORED_FROM
from searchengine.search.results import Results, Sort
from searchengine.search.searcher import Searcher
from searchengine.search.similar import like_image
from searchengine.search.syntax import QueryError
from searchengine.web.access import MIN_RANKS
from searchengine.web.api_requests import Unfinished
from searchengine.web.context import is_published, paging, person, searcher, site
from searchengine.web.photos import picture
from searchengine.web.queries import pixels
from searchengine.web.queries.photos import photo_details
from searchengine.web.queries.records import Record, records
from searchengine.web.typed import Id, Json, arguments

MAX_QUERY = 200
_PHOTOS_A_PAGE = 60
_WORDS_OFFERED = 24
_GUESSED = ("model", "text model")


class Asked(Unfinished):
    like: Id = 0
    sort: Sort = "relevance"
    guesses: Literal["show", "hide"] = "show"


def answer_visitor() -> ResponseReturnValue | None:
    """Takes the place of the endpoint's own view, which may show anything."""
    endpoint = request.endpoint or ""
    if person().rank != "visitor" or MIN_RANKS.get(endpoint) != "visitor":
        return None
    view = _VIEWS[endpoint]
    if view is _thumbnail:
        return view(**request.view_args or {})
    with site().outsiders.taken():
        return view(**request.view_args or {})


def _page() -> str:
    asked, (limit, offset) = _asked(), paging(_PHOTOS_A_PAGE)
    public = _public()
    found = _results(public, asked, limit, offset)
    words = public.vocabulary.words if public and not (asked.q or asked.like) else []
    things = [word for word in words if word.shown and word.photos and word.kind == "thing"]
    return render_template(
        "public/results.html",
        asked=asked,
        found=found,
        records=_records(public, found),
        words=things[:_WORDS_OFFERED],
        guessed=_GUESSED,
        limit=limit,
        offset=offset,
    )


def _search() -> Json:
    public = _public()
    found = _results(public, _asked(), *paging())
    shown = _records(public, found)
    results = [vars(r) | {"path": None, "credit": shown[r.image_id].credit} for r in found.results]
    return vars(found) | {"results": results}


def _completions() -> Json:
    public, asked = _public(), _asked()
    return {"completions": asked.completions(public) if public else []}


def _photo_page(image_id: int) -> str:
    record, words = _details(image_id)
    return render_template(
        "public/photo.html", asked=_asked(), record=record, words=words, guessed=_GUESSED
    )


def _photo(image_id: int) -> Json:
    record, words = _details(image_id)
    fields = [{"field": name, "values": values} for name, values in record.fields.items()]
    return vars(record) | {"path": None, "credit": record.credit, "fields": fields, "words": words}


def _thumbnail(image_id: int) -> Response:
    return picture(pixels.thumbnail(_showing(image_id), image_id))


def _large(image_id: int) -> Response:
    _showing(image_id)
    # Only the whole index knows where the file lies.
    return picture(pixels.large(searcher(), image_id))


_VIEWS: dict[str, Callable[..., ResponseReturnValue]] = {
    "searching.search": _page,
    "searching.all_photos": _page,
    "photos.photo": _photo_page,
    "photos.thumbnail": _thumbnail,
    "photos.large": _large,
    "api.search": _search,
    "api.completions": _completions,
    "api.photo": _photo,
}


def _asked() -> Asked:
    asked = arguments(Asked)
    if len(asked.q) > MAX_QUERY:
        raise QueryError(f"A query may have {MAX_QUERY} characters.")
    if {"like_region", "upload"} & request.args.keys():
        abort(403, "Visitors can search by a query, or for photos like a public one.")
    if asked.min_probability is not None and 0 <= asked.min_probability < STORED_FROM:
        asked.min_probability = STORED_FROM  # Anything lower has every photo scored afresh.
    return asked


def _public() -> Searcher | None:
    gallery = site().gallery
    if not (gallery and is_published()):
        return None
    return gallery.within(searcher(), guesses=_asked().guesses == "show")


def _showing(image_id: int) -> Searcher:
    """A photo that is not public looks like one that does not exist."""
    public = _public()
    if not (public and public.sees(image_id)):
        abort(404)
    return public


def _results(public: Searcher | None, asked: Asked, limit: int, offset: int) -> Results:
    if asked.like:
        return like_image(_showing(asked.like), asked.like, limit, offset)
    if public is None:
        return Results(0, [], notes=["No photos are public at the moment."])
    return public.search(asked.q.strip(), limit, offset, asked.min_probability, sort=asked.sort)


def _records(public: Searcher | None, found: Results) -> dict[int, Record]:
    shown = records(public, [each.image_id for each in found.results]) if public else []
    return {each.image_id: each for each in shown}


def _details(image_id: int) -> tuple[Record, list[Json]]:
    """The photo's record, and the words that a visitor's search finds it by."""
    public = _showing(image_id)
    hidden = _GUESSED if _asked().guesses == "hide" else ()
    words = [
        {name: word[name] for name in ("word", "kind", "source", "probability", "calibrated")}
        for word in photo_details(public, image_id)["words"]
        if word["found"]
        and word["source"] not in hidden
        and public.vocabulary.exactly(word["word"])
    ]
    return next(records(public, [image_id])), words
