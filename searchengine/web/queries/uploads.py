"""Keeps the last few uploaded examples in memory, so that their results have an address."""

import io
import secrets
import threading
from typing import TYPE_CHECKING, NamedTuple

from searchengine.collection.images.decoding import decode
from searchengine.errors import SearchEngineError, UnreadablePhotoError
from searchengine.search.results import Results
from searchengine.search.searcher import Searcher
from searchengine.search.similar import like_photo
from searchengine.web.queries.lookup import NotFoundError
from searchengine.web.queries.pixels import as_jpeg

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Pictures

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

    def add(self, searcher: Searcher, content: bytes) -> str:
        """Analyse a file's content, and return the token that stands for it."""
        from searchengine.search.annotating import analyse_upload

        snapshot, token = searcher.snapshot, secrets.token_urlsafe(12)
        with self._one_at_a_time:
            try:
                example = analyse_upload(snapshot, content)
                preview = as_jpeg(decode(io.BytesIO(content), _PREVIEW_SIDE))
            except UnreadablePhotoError as error:
                raise SearchEngineError(f"That file cannot be read as a photo. {error}") from error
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
