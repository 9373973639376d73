"""The home page: the vocabulary in pictures."""

from flask import render_template

from searchengine.web.context import searcher
from searchengine.web.queries.photos import has_pixels
from searchengine.web.queries.status import photo_count

_WORDS_PICTURED = 48
_NAMES_LISTED = 24


def home_page() -> str | None:
    """None for a collection that has no words to show."""
    words = [word for word in searcher().vocabulary.words if word.photos or word.predicted]
    things = [word for word in words if word.kind == "thing"]
    if not things:
        return None
    return render_template(
        "home.html",
        photos=photo_count(searcher()),
        word_count=len(words),
        things=things[:_WORDS_PICTURED],
        people=[word for word in words if word.kind == "person"][:_NAMES_LISTED],
        places=[word for word in words if word.kind == "place"][:_NAMES_LISTED],
        has_pixels=has_pixels(searcher()),
    )
