"""The JSON API. docs/api.md describes it."""

from flask import Blueprint, Response, abort, request

from searchengine.search import hints, review
from searchengine.search.results import Results
from searchengine.search.syntax import as_typed
from searchengine.web.api_requests import (
    AnyCorrection,
    Author,
    ByAuthor,
    NamedWord,
    Query,
    Unfinished,
)
from searchengine.web.context import (
    Paging,
    is_published,
    paging,
    person,
    pulse,
    searcher,
    site,
)
from searchengine.web.context import corrections as signed
from searchengine.web.guards import MAX_UPLOAD
from searchengine.web.listing import Listing
from searchengine.web.queries.blobs import blob_details
from searchengine.web.queries.photos import photo_details, region_details
from searchengine.web.queries.words import WordChoice, list_words, word_details
from searchengine.web.searching import receive_upload
from searchengine.web.service import log_change
from searchengine.web.typed import Json, reads, takes_file, typed
from searchengine.web.words import QUESTIONS, requested_choice, requested_word

api = Blueprint("api", __name__, url_prefix="/api")


@api.get("/search")
@reads(Listing, Paging)
def search() -> Json:
    """Search by a query, or by a photo or region of the index."""
    if not is_published():
        return vars(Results(0, [], notes=["The index has no results yet."]))
    return vars(Listing.requested().results(*paging()))


@api.post("/search")
@reads(Paging)
@takes_file("photo")
def search_by_upload() -> Json:
    """Search by the file in the form field `photo`."""
    return vars(Listing(upload=receive_upload()).results(*paging()))


@api.get("/completions")
@typed
def completions(query: Unfinished) -> Json:
    """Completions of the end of a query."""
    return {"completions": query.completions(searcher())}


@api.get("/related")
@typed
def related(query: Query) -> Json:
    """Words to narrow a query by."""
    found = hints.related(searcher(), query.q, query.min_probability)
    return {"related": [{"word": w, "query": hints.narrowed(query.q, as_typed(w))} for w in found]}


@api.get("/photos/<id:image_id>")
def photo(image_id: int) -> Json:
    """A photo's record, words and regions."""
    return photo_details(searcher(), image_id)


@api.get("/regions/<id:region_id>")
def region(region_id: int) -> Json:
    """A region and its outline."""
    return region_details(searcher(), region_id)


@api.get("/words")
@reads(WordChoice, Paging)
def words() -> Json:
    """The collection's words."""
    return {"words": list_words(searcher(), requested_choice(), *paging())}


@api.get("/word")
@reads(NamedWord)
def word() -> Json:
    """A word's scores, blobs and confusions."""
    return word_details(searcher(), requested_word())


@api.get("/blobs/<id:blob_id>")
def blob(blob_id: int) -> Json:
    """A blob and its likeliest words."""
    return blob_details(searcher(), blob_id)


@api.get("/review")
@reads(NamedWord, Paging)
def review_queue() -> Json:
    """The photos whose answer about a word would teach the model most."""
    queue = review.review_queue(searcher(), requested_word().word, paging(QUESTIONS)[0])
    return {"results": queue}


@api.get("/corrections")
@typed
@reads(Paging)
def corrections(query: ByAuthor) -> Json:
    """The corrections in force, newest first."""
    (limit, offset), rows = paging(), signed().in_force(query.author)
    return {"total": len(rows), "corrections": rows[offset : offset + limit]}


@api.post("/corrections")
@typed
def correct(body: AnyCorrection) -> tuple[Json, int]:
    """Make a correction. The answer comes once it is on disk."""
    earlier = body.batch and signed().author_of(body.batch)
    if earlier and earlier == signed().author:
        return {"batch": body.batch}, 201  # By now its query may find other photos, or none.
    batch = body.record(signed())
    log_change(f"correction {batch}: {body}")
    return {"batch": batch}, 201


@api.delete("/corrections/<batch>")
def undo(batch: str) -> Json:
    """Undo a batch of corrections."""
    if not person().may_undo(signed().author_of(batch)):
        abort(403, "That is not a correction of yours, and only an admin can undo another's.")
    signed().undo(batch)
    log_change(f"undid {batch}")
    return {"batch": batch}


@api.delete("/corrections")
@typed
def undo_author(query: Author) -> Json:
    """Undo all that one person has done. Undoing the batch that it gives brings that back."""
    batch = signed().undo_all(query.author)
    log_change(f"undid the work of {query.author}")
    return {"batch": batch}


@api.get("/corrections/export")
def export_corrections() -> Response:
    """The whole log, as JSON lines."""
    response = Response(signed().export(), mimetype="application/jsonl")
    response.headers.set("Content-Disposition", "attachment", filename="corrections.jsonl")
    return response


@api.post("/corrections/import")
@takes_file()
def import_corrections() -> Json:
    """Add the entries of an export, sent as the body."""
    request.max_content_length = MAX_UPLOAD
    added = signed().merge(request.get_data())
    log_change(f"imported {added} corrections")
    return {"added": added}


@api.post("/train")
def train() -> tuple[Json, int]:
    """Start a training in the background."""
    site().trainer.start()
    log_change("started a training")
    return pulse(), 202


@api.get("/status")
def status() -> Json:
    """The version of the results, and the indexer's progress."""
    return pulse()
