"""The JSON API. docs/api.md describes it."""

from typing import Any, TypeVar

from flask import Blueprint, Response, abort, request

from searchengine.search import hints, review
from searchengine.search.results import Results
from searchengine.search.syntax import as_typed
from searchengine.web.context import (
    MAX_NUMBER,
    is_published,
    min_probability,
    paging,
    pulse,
    searcher,
    site,
)
from searchengine.web.guards import MAX_UPLOAD
from searchengine.web.listing import Listing
from searchengine.web.queries.blobs import blob_details
from searchengine.web.queries.photos import photo_details, region_details
from searchengine.web.queries.words import list_words, word_details
from searchengine.web.searching import receive_upload
from searchengine.web.words import QUESTIONS, requested_choice, requested_word

api = Blueprint("api", __name__, url_prefix="/api")

Json = dict[str, Any]
T = TypeVar("T")
_TYPE_NAMES = {str: "a string", int: "an id", list: "a list of ids", bool: "true or false"}


@api.get("/search")
def search() -> Json:
    if not is_published():
        return vars(Results(0, [], notes=["The index has no results yet."]))
    return vars(Listing.requested().results(*paging()))


@api.post("/search")
def search_by_upload() -> Json:
    return vars(Listing(upload=receive_upload()).results(*paging()))


@api.get("/completions")
def completions() -> Json:
    return {"completions": hints.complete(searcher(), request.args.get("q", ""))}


@api.get("/related")
def related() -> Json:
    query = request.args.get("q", "")
    found = hints.related(searcher(), query, min_probability())
    return {"related": [{"word": w, "query": hints.narrowed(query, as_typed(w))} for w in found]}


@api.get("/photos/<id:image_id>")
def photo(image_id: int) -> Json:
    return photo_details(searcher(), image_id)


@api.get("/regions/<id:region_id>")
def region(region_id: int) -> Json:
    return region_details(searcher(), region_id)


@api.get("/words")
def words() -> Json:
    return {"words": list_words(searcher(), requested_choice(), *paging())}


@api.get("/word")
def word() -> Json:
    return word_details(searcher(), requested_word())


@api.get("/blobs/<id:blob_id>")
def blob(blob_id: int) -> Json:
    return blob_details(searcher(), blob_id)


@api.get("/review")
def review_queue() -> Json:
    queue = review.review_queue(searcher(), requested_word().word, paging(QUESTIONS)[0])
    return {"results": queue}


@api.get("/corrections")
def corrections() -> Json:
    (limit, offset), rows = paging(), site().index.corrections.in_force()
    return {"total": len(rows), "corrections": rows[offset : offset + limit]}


@api.post("/corrections")
def correct() -> tuple[Json, int]:
    corrections, action = site().index.corrections, _field("action", str)
    match action:
        case "confirm":
            batch = corrections.confirm(_image_ids(), _field("word", str))
        case "reject":
            batch = corrections.reject(_image_ids(), _field("word", str))
        case "region":
            batch = corrections.name_region(_field("region_id", int), _field("word", str))
        case "kind":
            batch = corrections.set_kind(_field("word", str), _field("kind", str))
        case "predict":
            batch = corrections.set_predicted(_field("word", str), _field("predicted", bool))
        case _:
            abort(400, "action is one of confirm, reject, region, kind and predict.")
    return {"batch": batch}, 201


@api.delete("/corrections/<batch>")
def undo(batch: str) -> Json:
    return {"batch": site().index.corrections.undo(batch)}


@api.get("/corrections/export")
def export_corrections() -> Response:
    response = Response(site().index.corrections.export(), mimetype="application/jsonl")
    response.headers.set("Content-Disposition", "attachment", filename="corrections.jsonl")
    return response


@api.post("/corrections/import")
def import_corrections() -> Json:
    request.max_content_length = MAX_UPLOAD
    return {"added": site().index.corrections.merge(request.get_data())}


@api.post("/train")
def train() -> tuple[Json, int]:
    site().trainer.start()
    return pulse(), 202


@api.get("/status")
def status() -> Json:
    return pulse()


def _field(name: str, kind: type[T]) -> T:
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    value = body.get(name) if isinstance(body, dict) else None
    if type(value) is not kind or (isinstance(value, int) and abs(value) > MAX_NUMBER):
        abort(400, f"The JSON object needs `{name}`, {_TYPE_NAMES[kind]}.")
    return value


def _image_ids() -> list[int]:
    image_ids = _field("image_ids", list)
    if not all(type(each) is int for each in image_ids):
        abort(400, "`image_ids` holds whole numbers.")
    return image_ids
