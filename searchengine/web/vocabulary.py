"""The page on which people tidy the vocabulary, and the same as JSON routes."""

import tempfile
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from flask import Blueprint, Response, render_template, request, send_file

from searchengine.search.word_tree import example_photos
from searchengine.web import context
from searchengine.web.service import log_change
from searchengine.web.typed import Json, takes_file, typed
from searchengine.words import Words

bp = Blueprint("vocabulary", __name__)

MAX_FILE = 200 << 20
_PAGE = 100
_EXAMPLES = 6

Offset = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class Rule(msgspec.Struct, tag_field="action", kw_only=True):
    batch: str | None = None


class Merge(Rule, tag="merge"):
    words: Annotated[list[str], msgspec.Meta(min_length=1, max_length=1000)]
    into: str


class Broader(Rule, tag="broader"):
    word: str
    broader: str


class Detach(Rule, tag="detach"):
    word: str
    broader: str


class Distinct(Rule, tag="distinct"):
    word: str
    other: str


class Add(Rule, tag="add"):
    words: Annotated[list[str], msgspec.Meta(min_length=1, max_length=1000)]


class Level(msgspec.Struct, kw_only=True):
    under: str | None = None
    containing: str = ""
    offset: Offset = 0


class Levels(Level):
    limit: Annotated[int, msgspec.Meta(ge=0, le=context.MAX_RESULTS)] = _PAGE


class View(Level):
    """`offset` is also how many questions were skipped."""

    view: Literal["duplicates", "kinds", "tree"] | None = None


class File(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(max_length=255, pattern=r"^[^\x00-\x1f]*\.\w{1,8}\Z")]
    """Its extension gives the format."""


def _words() -> Words:
    return Words(context.corrections(), context.searcher)


@bp.get("/vocabulary")
@typed
def page(query: View) -> str:
    words, snapshot = _words(), context.searcher().snapshot
    # A branch that is opened in the tree needs neither queue.
    duplicates, doubts = ([], []) if query.under else (words.duplicates(), words.in_doubt())
    waiting = "duplicates" if duplicates else "kinds" if doubts else "tree"
    view = query.view or waiting
    branches = []
    if view == "tree":
        branches = words.tree(
            query.under, containing=query.containing, limit=_PAGE + 1, offset=query.offset
        )
    return render_template(
        "vocabulary.html",
        view=view,
        query=query,
        duplicates=duplicates,
        doubts=doubts,
        branches=branches[:_PAGE],
        has_more=len(branches) > _PAGE,
        page_size=_PAGE,
        examples=lambda word_id: example_photos(snapshot, word_id, _EXAMPLES),
    )


@bp.get("/api/vocabulary")
@typed
def tree(query: Levels) -> Json:
    """List the words at the top of the tree, or under one word, or containing a text."""
    found = _words().tree(
        query.under, containing=query.containing, limit=query.limit, offset=query.offset
    )
    return {"words": found}


@bp.get("/api/vocabulary/duplicates")
def duplicates() -> Json:
    """List the pairs that are probably one word, likeliest first."""
    return {"duplicates": _words().duplicates()}


@bp.get("/api/vocabulary/doubts")
def doubts() -> Json:
    """List the words that are not predicted until somebody sets their kind."""
    return {"doubts": _words().in_doubt()}


@bp.post("/api/vocabulary/rules")
@typed
def add_rule(body: Merge | Broader | Detach | Distinct | Add) -> tuple[Json, int]:
    """Merge words, put one under another or take it out, keep two apart, or add some."""
    words = _words()
    match body:
        case Merge():
            batch = words.merge(body.words, body.into, batch=body.batch)
        case Broader():
            batch = words.broader(body.word, body.broader, batch=body.batch)
        case Detach():
            batch = words.detach(body.word, body.broader, batch=body.batch)
        case Distinct():
            batch = words.keep_apart(body.word, body.other, batch=body.batch)
        case Add():
            batch = words.add(body.words, batch=body.batch)
    log_change(f"made the rule {body.__struct_config__.tag} in the batch {batch}")
    return {"batch": batch}, 201


@bp.post("/api/vocabulary/import")
@takes_file()
@typed
def import_file(query: File) -> Json:
    """Add a Lightroom keyword list, a table or a SKOS file, sent as the body."""
    request.max_content_length = MAX_FILE
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"thesaurus.{query.name.rpartition('.')[2]}")
        path.write_bytes(request.get_data())
        imported = _words().import_file(path, query.name)
    log_change(f"imported {imported.rules} rules")
    return msgspec.to_builtins(imported)  # type: ignore[no-any-return]


@bp.get("/api/vocabulary/export")
@typed
def export_file(query: File) -> Response:
    """Download the vocabulary, in the format of the name's extension."""
    content, _ = _words().exported(query.name)
    return send_file(
        BytesIO(content), "application/octet-stream", as_attachment=True, download_name=query.name
    )
