"""The JSON API. docs/api.md describes it."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, request

from searchengine.search.results import Results
from searchengine.web.context import is_published, min_probability, paging, pulse, searcher

api = Blueprint("api", __name__, url_prefix="/api")
Json = dict[str, Any]


@api.get("/search")
def search() -> Json:
    if not is_published():
        return asdict(Results(0, [], notes=["The index has no results yet."]))
    return asdict(searcher().search(request.args.get("q", ""), *paging(), min_probability()))


@api.get("/status")
def status() -> Json:
    return pulse()
