"""The page from which the keywords go back to the catalogue, and its downloads."""

import tempfile
from datetime import date
from pathlib import Path
from typing import Literal

import msgspec
from flask import Blueprint, Response, abort, render_template, request, send_file

from searchengine.export.by_photo import last_export_at
from searchengine.export.tables import TableExport, write_table
from searchengine.resources import sql
from searchengine.web.context import searcher
from searchengine.web.service import log_change

exporting = Blueprint("exporting", __name__)


class Download(msgspec.Struct):
    rows: Literal["changed", "photos", "words"] = "photos"
    format: Literal["xlsx", "csv"] = "xlsx"
    since: str | None = None
    """The last export that the page knew of: a second click gets the same rows, not none."""


@exporting.get("/export")
def page() -> str:
    snapshot = searcher().snapshot
    (counts,) = snapshot.rows(sql("export/counts"))
    return render_template("export.html", counts=counts, last_export=last_export_at(snapshot))


@exporting.post("/export")
def download() -> Response:
    """A POST, since it changes what the next export counts as new."""
    try:
        asked = msgspec.convert(request.form.to_dict(), Download)
    except msgspec.ValidationError as error:
        abort(400, f"The form does not fit: {error}.")
    options = TableExport(
        by_photo=asked.rows != "words", changed=asked.rows == "changed", since=asked.since
    )
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    path = Path(scratch.name, f"keywords-{asked.rows}-{date.today()}.{asked.format}")
    rows = write_table(searcher().snapshot, path, options)
    log_change(f"exported {rows} rows as {path.name}")
    response = send_file(path, as_attachment=True, conditional=False, etag=False)
    # A response that is passed straight to the server would not be told when it is closed.
    response.direct_passthrough = False
    response.call_on_close(scratch.cleanup)
    return response
