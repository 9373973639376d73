"""What people take away: tables as CSV, and a selection as a streamed ZIP."""

import io
import os
import re
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import IO, Literal

from flask import Blueprint, Response
from werkzeug.utils import secure_filename

from searchengine.collection.paths import display
from searchengine.collection.tables.spreadsheet_text import csv_lines
from searchengine.errors import SearchEngineError
from searchengine.index import Index
from searchengine.search.searcher import Searcher
from searchengine.web.context import latest_searcher, searcher, site
from searchengine.web.listing import Listing
from searchengine.web.queries import pixels
from searchengine.web.queries.records import Record, paths_and_keywords, records

downloads = Blueprint("downloads", __name__)

Files = Literal["previews", "originals"]

_COLUMNS = ("image_id", "identifier", "title", "credit", "rights", "date", "caption")
_ROWS_AT_A_TIME = 1000
_CHUNK = 256 * 1024
_NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')


@downloads.get("/search.csv")
def results() -> Response:
    image_ids = Listing.requested().image_ids()
    header = ("rank", *_COLUMNS, "keywords", "path")
    lines = csv_lines(header, _result_rows(latest_searcher(), image_ids))
    return _streamed((line.encode() for line in lines), "text/csv", "results.csv")


def archive(name: str, image_ids: Sequence[int], files: Files) -> Response:
    chunks = _zipped(site().index, list(records(searcher(), image_ids)), files)
    return _streamed(chunks, "application/zip", f"{secure_filename(name) or 'photos'}.zip")


def csv_file(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    response = Response("".join(csv_lines(header, rows)), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _streamed(chunks: Iterator[bytes], mimetype: str, name: str) -> Response:
    response, turn = Response(chunks, mimetype=mimetype), ExitStack()
    response.headers.set("Content-Disposition", "attachment", filename=name)
    response.headers["X-Accel-Buffering"] = "no"  # or nginx would spool it all to its disk
    turn.enter_context(site().downloads.taken())
    response.call_on_close(turn.close)
    return response


def _result_rows(
    published: Callable[[], Searcher], image_ids: Sequence[int]
) -> Iterator[Sequence[object]]:
    for start in range(0, len(image_ids), _ROWS_AT_A_TIME):
        # A download may outlast the snapshot that it began with.
        latest, part = published(), image_ids[start : start + _ROWS_AT_A_TIME]
        ranks = {image_id: rank for rank, image_id in enumerate(part, start + 1)}
        known = paths_and_keywords(latest, part)
        for record in records(latest, part):
            path, keywords = known[record.image_id]
            yield (ranks[record.image_id], *_cells(record), "; ".join(keywords), path)


def _cells(record: Record) -> Sequence[object]:
    return (
        record.image_id, record.identifier, record.title, record.credit, record.rights,
        record.date_text, record.caption,
    )  # fmt: skip


class _Outbox(io.RawIOBase):
    """It cannot seek, so `zipfile` writes each size after its file, and never goes back."""

    def __init__(self) -> None:
        self._pending: list[bytes] = []

    def write(self, content: bytes) -> int:  # type: ignore[override]
        self._pending.append(bytes(content))
        return len(content)

    def take(self) -> bytes:
        pending, self._pending = self._pending, []
        return b"".join(pending)


def _zipped(index: Index, chosen: Sequence[Record], files: Files) -> Iterator[bytes]:
    """The table comes last, so that it can say which photos could not be had."""
    outbox, rows = _Outbox(), []
    with zipfile.ZipFile(outbox, "w") as zipped:
        for place, record in enumerate(chosen, 1):
            try:
                name, source = _open(index.searcher, record, files)
            except (SearchEngineError, OSError):
                rows.append((place, None, *_cells(record), "The file is not available."))
                continue
            name = f"{place:0{len(str(len(chosen)))}}-{_NOT_IN_A_NAME.sub('_', name)}"
            with source, zipped.open(_entry(name, source), "w") as target:
                while chunk := source.read(_CHUNK):
                    target.write(chunk)
                    yield outbox.take()
            rows.append((place, name, *_cells(record), None))
        table = csv_lines(("number", "file", *_COLUMNS, "note"), rows)
        zipped.writestr("photos.csv", "".join(table))
    yield outbox.take()


def _open(latest: Searcher, record: Record, files: Files) -> tuple[str, IO[bytes]]:
    if files == "previews":
        name = f"{(record.identifier or str(record.image_id))[:50]}.jpg"
        return name, io.BytesIO(pixels.large(latest, record.image_id))
    path = pixels.original(latest, record.image_id)
    return display(os.fsencode(os.path.basename(path))), open(path, "rb")


def _entry(name: str, source: IO[bytes]) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    entry.external_attr = 0o644 << 16
    entry.file_size = source.seek(0, os.SEEK_END)  # decides whether it takes ZIP64
    source.seek(0)
    return entry
