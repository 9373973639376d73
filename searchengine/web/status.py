"""The pages on the index itself: its progress, its skipped files and its corrections."""

from flask import Blueprint, render_template, request

from searchengine.store.status import read_notes, read_sources
from searchengine.web.context import paging, searcher, site
from searchengine.web.queries.status import (
    authors,
    correction_steps,
    counts,
    skipped_files,
)

status = Blueprint("status", __name__)

_ROWS_A_PAGE = 50


@status.get("/status")
def page() -> str:
    (limit, offset), snapshot = paging(_ROWS_A_PAGE), searcher().snapshot
    return render_template(
        "status.html",
        counts=counts(searcher()),
        manifest=snapshot.manifest,
        notes=read_notes(snapshot, bool(site().trainer.activity())),
        sources=read_sources(snapshot),
        unlearned=site().index.corrections.unlearned(),
        skipped=skipped_files(searcher(), limit, offset),
        limit=limit,
        offset=offset,
    )


@status.get("/corrections")
def corrections() -> str:
    (limit, offset), only_gone = paging(_ROWS_A_PAGE), "gone" in request.args
    author = request.args.get("author") or None
    steps = correction_steps(searcher(), author, only_gone, limit + 1, offset)
    return render_template(
        "corrections.html",
        steps=steps[:limit],
        has_more=len(steps) > limit,
        only_gone=only_gone,
        author=author,
        authors=authors(searcher()),
        unlearned=site().index.corrections.unlearned(),
        limit=limit,
        offset=offset,
    )
