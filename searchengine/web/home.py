"""The home page: what is left to do, and the vocabulary in pictures."""

from flask import render_template

from searchengine.search.similar import stacks
from searchengine.search.syntax import quote
from searchengine.web.context import searcher, site
from searchengine.web.formatting import can_judge
from searchengine.web.queries.photos import has_pixels
from searchengine.web.queries.progress import folder_progress, words_to_check

_WORDS_PICTURED = 48
_NAMES_LISTED = 24
_WORDS_TO_CHECK = 5
_PHOTOS_WITHOUT_WORDS = 30


def home_page() -> str | None:
    """None for a collection that has nothing to show but its list of photos."""
    words = [w for w in searcher().vocabulary.words if w.shown and (w.photos or w.predicted)]
    things = [word for word in words if word.kind == "thing"]
    photos = searcher().search("", 0 if things else _PHOTOS_WITHOUT_WORDS)
    if not photos.total or not (things or can_judge()):
        return None
    work = can_judge() and {
        "whole": folder_progress(searcher()).folder,
        "to_check": words_to_check(searcher(), _WORDS_TO_CHECK),
        "unlearned": site().index.corrections.unlearned(),
    }
    return render_template(
        "home.html",
        photos=photos.total,
        piles=stacks(searcher(), photos.results) if photos.results else [],
        work=work,
        word_count=len(words),
        things=things[:_WORDS_PICTURED],
        people=[word for word in words if word.kind == "person"][:_NAMES_LISTED],
        places=[word for word in words if word.kind == "place"][:_NAMES_LISTED],
        photos_with=lambda word: searcher().total(f"word:{quote(word.word)}"),
        has_pixels=has_pixels(searcher()),
    )
