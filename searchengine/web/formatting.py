"""The filters and functions that templates use."""

import re
import shlex
from datetime import datetime
from typing import Any

from flask import Flask, request, url_for

from searchengine.ids import image_of
from searchengine.search.hints import narrowed
from searchengine.search.syntax import as_typed, quote
from searchengine.store.layout import IndexFolder
from searchengine.store.problems import read_problems
from searchengine.text.numbers import counted
from searchengine.web.context import may, pulse, searcher, site
from searchengine.web.queries.photos import has_pixels, photo_name

_SOURCES = {
    "file": "Keyword in the file",
    "table": "Keyword from a table",
    "folder": "Name of its folder",
    "caption": "In the caption",
    "record": "In its record",
    "correction": "Confirmed by a person",
    "rejection": "Rejected by a person",
    "model": "Found by the model",
    "text model": "Found by the text model",
    "similarity": "Looks alike",
}


def install(app: Flask) -> None:
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    numbers = (percent, number, counted, date, duration, image_of)
    for each in (*numbers, file_name, source_name, as_typed, quote):
        app.add_template_filter(each)
    for function in (
        can_judge,
        command,
        here,
        index_problems,
        name_without_pixels,
        narrowed,
        pixels_url,
        pulse,
        site,
    ):
        app.add_template_global(function)


def percent(share: float | None) -> str:
    """Never 0% or 100% for what is only close to that."""
    if share is None:
        return "–"
    return "<1%" if 0 < share < 0.005 else f"{min(share, 0.99) if share < 1 else share:.0%}"


def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


def date(moment: datetime | str) -> str:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    moment = moment.astimezone() if moment.tzinfo else moment
    return f"{moment.day} {moment:%b %Y, %H:%M}".removesuffix(", 00:00")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def source_name(source: str) -> str:
    return _SOURCES[source]


def command(arguments: str) -> str:
    """A command line that acts on the index that is being served."""
    path = site().index.path
    chosen = "" if path == IndexFolder().path else f" --index {shlex.quote(str(path))}"
    return f"searchengine {arguments}{chosen}"


def here(**changes: object) -> str:
    """This page's address with some arguments changed. None removes one."""
    kept = {name: value for name, value in request.args.items() if not name.startswith("_")}
    arguments: dict[str, Any] = kept | changes | (request.view_args or {})
    arguments.pop("endpoint", None)
    return url_for(request.endpoint or "", **arguments)


def index_problems() -> list[str]:
    return read_problems(site().index.folder)


def can_judge() -> bool:
    """Whether the person may say what photos show, and there are pixels to say it of."""
    return may("catalogue.screen") and has_pixels(searcher())


def name_without_pixels(image_id: int) -> str | None:
    """What stands for a photo in an index that has no pixels."""
    return None if has_pixels(searcher()) else photo_name(searcher(), image_id)


def pixels_url(endpoint: str, **arguments: Any) -> str:
    """The address names the snapshot, so a browser may keep what it finds there."""
    if not has_pixels(searcher()):
        return url_for("static", filename="no-pixels.svg")
    return url_for(endpoint, v=searcher().snapshot.manifest.catalog[-12:], **arguments)
