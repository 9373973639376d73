"""The list of words, a page a word and a page a blob."""

from typing import Any, get_args

from flask import Blueprint, Response, abort, render_template, request

from searchengine.search.vocabulary import Word
from searchengine.text.words import Kind
from searchengine.web import charts
from searchengine.web.context import paging, searcher
from searchengine.web.downloads import csv_file
from searchengine.web.photos import picture
from searchengine.web.queries.blobs import blob_details
from searchengine.web.queries.covers import cover
from searchengine.web.queries.photos import has_pixels
from searchengine.web.queries.progress import keyworded, suggested
from searchengine.web.queries.words import (
    VERDICTS,
    WordChoice,
    as_results,
    count_verdicts,
    find_word,
    held_out_photos,
    list_words,
    word_details,
)

words = Blueprint("words", __name__)

QUESTIONS = 20
_WORDS_A_PAGE = 100
_PHOTOS_A_PAGE = 120
_CSV_COLUMNS = (
    "word", "kind", "verdict", "photos", "predicted", "cutoff",
    "support", "precision", "recall", "average_precision",
)  # fmt: skip


@words.get("/words")
def listing() -> str:
    limit, offset = paging(_WORDS_A_PAGE)
    return render_template("words.html", **word_table(limit, offset))


@words.get("/words.csv")
def table_file() -> Response:
    rows = list_words(searcher(), requested_choice(), None)
    return csv_file("words.csv", _CSV_COLUMNS, ([row[c] for c in _CSV_COLUMNS] for row in rows))


@words.get("/word")
def word() -> str:
    asked = requested_word()
    details = word_details(searcher(), asked)
    return render_template(
        "word.html",
        word=details,
        queries={"keyworded": keyworded(asked), "suggested": suggested(asked)},
        curve=charts.word_curve(details),
        kinds=get_args(Kind),
        has_pixels=has_pixels(searcher()),
    )


@words.get("/word/photos")
def measured_photos() -> str:
    """The held-out photos behind a figure of the word's page."""
    asked, (limit, offset) = requested_word(), paging(_PHOTOS_A_PAGE)
    missed = request.args.get("missed")
    other = find_word(searcher(), missed) if missed else None
    figure = "confusion" if other else request.args.get("figure", "recall")
    if figure not in ("precision", "recall", "confusion"):
        abort(400, "figure is precision or recall.")
    groups = held_out_photos(searcher(), asked, figure, other)
    return render_template(
        "measured.html",
        word=asked,
        other=other,
        figure=figure,
        groups=[(len(ids), as_results(searcher(), ids[offset : offset + limit])) for ids in groups],
        limit=limit,
        offset=offset,
        has_pixels=has_pixels(searcher()),
    )


@words.get("/word/cover.jpg")
def cover_photo() -> Response:
    return picture(cover(searcher(), requested_word()))


@words.get("/blobs/<id:blob_id>")
def blob(blob_id: int) -> str:
    return render_template("blob.html", blob=blob_details(searcher(), blob_id))


def requested_word() -> Word:
    if not (text := request.args.get("word")):
        abort(400, "Name a word, as in ?word=sky.")
    return find_word(searcher(), text)


def requested_choice() -> WordChoice:
    return WordChoice(**{n: request.args[n] for n in WordChoice._fields if request.args.get(n)})


def word_table(limit: int, offset: int) -> dict[str, Any]:
    """What templates/parts/word_table.html shows."""
    choice = requested_choice()
    rows = list_words(searcher(), choice, limit + 1, offset)
    counts = count_verdicts(searcher())
    return {
        "choice": choice,
        "rows": rows[:limit],
        "has_more": len(rows) > limit,
        "limit": limit,
        "offset": offset,
        "verdicts": {verdict: counts[verdict] for verdict in VERDICTS},
    }
