"""The SQL console."""

from flask import Blueprint, Response, abort, render_template, request

from searchengine.errors import SearchEngineError
from searchengine.web.context import searcher, site
from searchengine.web.downloads import csv_file
from searchengine.web.guards import is_cross_site
from searchengine.web.queries.console import IN_A_FILE, ON_A_PAGE, examples, run, schema

console = Blueprint("console", __name__)


@console.get("/sql")
def page() -> str:
    query, answer, problem = request.args.get("sql", "").strip(), None, None
    # A link from another site fills in the query, but only the visitor can run it.
    if query and not is_cross_site():
        try:
            answer = run(site().index.folder, query)
        except SearchEngineError as error:
            problem = str(error)
    return render_template(
        "console.html",
        query=query,
        answer=answer,
        problem=problem,
        limits=ON_A_PAGE,
        examples=examples(),
        tables=schema(searcher()),
    )


@console.get("/sql.csv")
def answer_file() -> Response:
    if is_cross_site():
        abort(403, "Another site cannot run queries here.")
    answer = run(site().index.folder, request.args.get("sql", ""), IN_A_FILE)
    if not answer.complete:
        raise SearchEngineError(
            f"A download may have {IN_A_FILE.rows:,} rows and {IN_A_FILE.characters / 1e6:g} MB; "
            "`searchengine sql` has no such limit."
        )
    return csv_file("query.csv", answer.columns, answer.rows)
