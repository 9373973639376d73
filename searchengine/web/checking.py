"""Yes and no, a word at a time: its suggestions as a grid, rounds of questions, and the audit."""

import random
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

import msgspec
from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from searchengine.lexicon.predict import STORED_FROM
from searchengine.search import review
from searchengine.search.audit import audit as find_doubts
from searchengine.search.results import Result
from searchengine.search.vocabulary import Word
from searchengine.web.context import (
    corrections,
    min_probability,
    paging,
    searcher,
    whole_number,
)
from searchengine.web.formatting import here
from searchengine.web.listing import Listing
from searchengine.web.queries.photos import require_pixels
from searchengine.web.queries.progress import suggested, words_to_check
from searchengine.web.queries.questions import questions, with_photos
from searchengine.web.queries.words import find_word
from searchengine.web.service import log_change
from searchengine.web.typed import Id, typed
from searchengine.web.words import QUESTIONS, requested_word

checking = Blueprint("checking", __name__)

_TILES = 40
_WORDS_OFFERED = 6
_MAX_QUESTIONS = 200
_DOUBTS = 24
"""Of each kind."""


class Rest(msgspec.Struct):
    """The suggestions that are not listed."""

    total: int
    """Of all the word's suggestions, as the person saw it."""
    min_probability: float | None = None


class Answer(msgspec.Struct):
    word: str
    present: list[Id] = []
    absent: list[Id] = []
    accept_rest: Rest | None = None
    batch: str | None = None


@checking.get("/suggestions")
def by_word() -> str:
    require_pixels(searcher())
    word = requested_word()
    listing = Listing(suggested(word), min_probability())
    found = listing.results(paging(_TILES)[0], 0)
    return render_template(
        "by_word.html",
        word=word,
        listing=listing,
        found=found,
        less_likely=STORED_FROM,
        to_check=[] if found.results else words_to_check(searcher(), _WORDS_OFFERED),
    )


@checking.post("/api/suggestions")
@typed
def answer(body: Answer) -> tuple[dict[str, Any], int]:
    """Confirm a word on some photos and reject it on others, as one step."""
    word, present = find_word(searcher(), body.word), body.present
    if rest := body.accept_rest:
        image_ids = searcher().image_ids(suggested(word), rest.min_probability)
        if len(image_ids) != rest.total:
            abort(409, "The suggestions have changed; look at them again.")
        present = sorted({*present, *image_ids} - {*body.absent})
    batch = corrections().answer(word.word, present=present, absent=body.absent, batch=body.batch)
    log_change(f"answered {word.word} on {len(present) + len(body.absent)} photos")
    return {"batch": batch, "confirmed": len(present), "rejected": len(body.absent)}, 201


@checking.get("/review")
def review_queue() -> ResponseReturnValue:
    """`offset` passes over the photos that earlier rounds skipped."""
    skipped = paging()[1]
    return _round(
        lambda word: review.review_queue(searcher(), word.word, skipped + QUESTIONS)[skipped:]
    )


@checking.get("/spot-check")
def spot_check() -> ResponseReturnValue:
    seed = whole_number("seed", random.randrange(10**6))
    return _round(lambda word: review.spot_check(searcher(), word.word, QUESTIONS, seed))


@checking.get("/audit")
def audit() -> str:
    require_pixels(searcher())
    (limit, _), kind = paging(_DOUBTS), request.args.get("kind")
    if kind not in (None, "wrong", "missing"):
        abort(400, "kind is wrong or missing.")
    found = find_doubts(searcher(), limit)
    ranked = [
        [{"kind": name} | vars(entry) for entry in getattr(found, name)]
        for name in ("wrong", "missing")
        if kind in (None, name)
    ]
    queue = [entry for equals in zip_longest(*ranked) for entry in equals if entry]
    return render_template(
        "audit.html",
        queue=with_photos(searcher(), queue),
        kind=kind,
        limit=limit,
        page_size=_DOUBTS,
    )


def _round(choose: Callable[[Word], list[Result]]) -> ResponseReturnValue:
    """A round's photos stand in its address, and its answers in the log, so a reload loses none.

    `at` counts the questions that lie behind, answered or skipped.
    """
    require_pixels(searcher())
    word = requested_word()
    if "photos" not in request.args and (chosen := choose(word)):
        return redirect(here(photos="-".join(str(each.image_id) for each in chosen), seed=None))
    listed = [each for each in request.args.get("photos", "").split("-") if each]
    if len(listed) > _MAX_QUESTIONS or not all(n.isdecimal() and len(n) < 16 for n in listed):
        abort(400, f"photos lists up to {_MAX_QUESTIONS} ids, as in 7-12-30.")
    asked, passed = questions(searcher(), word, list(map(int, listed))), whole_number("at")
    right, wrong = (sum(each["answer"] is answer for each in asked) for answer in (True, False))
    open_ = (n for n, each in enumerate(asked) if n >= passed and each["answer"] is None)
    return render_template(
        "review.html",
        word=word,
        questions=asked,
        at=next(open_, len(asked)),
        right=right,
        wrong=wrong,
        interval=review.share_interval(right, right + wrong),
        skipped_before=paging()[1],
        is_spot_check=request.endpoint == "checking.spot_check",
    )
