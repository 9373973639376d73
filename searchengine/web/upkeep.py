"""The pages on the index itself: its progress, its skipped files and its corrections."""

from flask import Blueprint, render_template, request

from searchengine.browse.upkeep import (
    correction_steps,
    corrections_since_training,
    counts,
    skipped_files,
)
from searchengine.status import read_notes, read_sources
from searchengine.store.manifest import NotPublishedError
from searchengine.web.context import is_published, paging, searcher, site

upkeep = Blueprint("upkeep", __name__)

_ROWS_A_PAGE = 50
_NEED_NO_RESULTS = {None, "static", "api.search", "api.status"}


def wait_for_results() -> str | None:
    """Until the first results are published, every page shows the indexer's progress."""
    if request.endpoint in _NEED_NO_RESULTS or is_published():
        return None
    if request.blueprint == "api":
        raise NotPublishedError("The index has no results yet.")
    return render_template("waiting.html")


@upkeep.get("/status")
def status() -> str:
    (limit, offset), generation = paging(_ROWS_A_PAGE), searcher().generation
    return render_template(
        "status.html",
        counts=counts(searcher()),
        manifest=generation.manifest,
        notes=read_notes(generation, bool(site().trainer.activity())),
        sources=read_sources(generation),
        untaught=corrections_since_training(searcher()),
        skipped=skipped_files(searcher(), limit, offset),
        limit=limit,
        offset=offset,
    )


@upkeep.get("/corrections")
def corrections() -> str:
    (limit, offset), only_gone = paging(_ROWS_A_PAGE), "gone" in request.args
    steps = correction_steps(searcher(), only_gone, limit + 1, offset)
    return render_template(
        "corrections.html",
        steps=steps[:limit],
        has_more=len(steps) > limit,
        only_gone=only_gone,
        untaught=corrections_since_training(searcher()),
        limit=limit,
        offset=offset,
    )
