"""Keeps the last few uploaded examples in memory, so that their results have an address."""

import io
import secrets
import threading
import weakref
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from searchengine.collection.images.decoding import decode
from searchengine.errors import SearchEngineError
from searchengine.search.results import Results
from searchengine.search.searcher import Searcher
from searchengine.search.similar import like_photo
from searchengine.vision.settings import VisionSettings
from searchengine.web.queries.lookup import NotFoundError
from searchengine.web.queries.pixels import as_jpeg

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Pictures
    from searchengine.pipeline.workers import Workers

UPLOADS_KEPT = 32
_PREVIEW_SIDE = 120


class Upload(NamedTuple):
    example: "Pictures"
    analysis: str
    preview: bytes


class Uploads:
    def __init__(self) -> None:
        self._kept: dict[str, Upload] = {}
        self._one_at_a_time = threading.Lock()
        self._workers: Workers | None = None

    def add(self, searcher: Searcher, content: bytes) -> str:
        """Analyse a file's content, and return the token that stands for it."""
        from searchengine.search.annotating import analyse_upload

        snapshot, token = searcher.snapshot, secrets.token_urlsafe(12)
        with self._one_at_a_time:
            decoded = self._decode(snapshot.manifest.settings.vision, content)
            example = analyse_upload(snapshot, decoded)
            preview = as_jpeg(decode(io.BytesIO(decoded), _PREVIEW_SIDE))
            self._kept[token] = Upload(example, snapshot.manifest.analysis, preview)
            if len(self._kept) > UPLOADS_KEPT:
                del self._kept[next(iter(self._kept))]
        return token

    def find(self, searcher: Searcher, token: str) -> Upload:
        upload = self._kept.get(token)
        if upload is None or upload.analysis != searcher.snapshot.manifest.analysis:
            raise NotFoundError("That upload is no longer kept; choose the photo again.")
        return upload

    def similar(self, searcher: Searcher, token: str, limit: int, offset: int) -> Results:
        return like_photo(searcher, self.find(searcher, token).example, limit, offset)

    def _decode(self, vision: VisionSettings, content: bytes) -> bytes:
        """In another process: a stranger's file may crash or hang a decoder."""
        from searchengine.pipeline.workers import Failure, start_workers

        if self._workers is None:
            stack = ExitStack()
            self._workers = stack.enter_context(start_workers(1, None))
            weakref.finalize(self, stack.close)
        ((_, decoded),) = self._workers.map(_as_png, [(None, (vision, content))])
        if isinstance(decoded, Failure):
            raise SearchEngineError(f"That file cannot be read as a photo. {decoded.reason}")
        return bytes(decoded)


def _as_png(vision: VisionSettings, content: bytes) -> bytes:
    """The very pixels that are analysed."""
    from searchengine.vision.analyser import decode_for

    encoded = io.BytesIO()
    decode_for(vision, io.BytesIO(content), None).save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()
