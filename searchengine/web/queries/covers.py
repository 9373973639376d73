"""The picture that stands for a word: the part of a photo that shows it, and little else."""

import io

from PIL import Image

from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import quote
from searchengine.search.vocabulary import Word
from searchengine.store.database import Row
from searchengine.vision.shapes import best_view, masks_of
from searchengine.web.queries import pixels
from searchengine.web.queries.lookup import NotFoundError

_SHAPE = 4 / 3
_CANDIDATES = 60


def cover(searcher: Searcher, word: Word) -> bytes:
    """As JPEG. The photo is one that people gave the word, if there is any."""
    parameters = {"word_id": word.word_id, "model_word_id": word.model_word_id or 0}
    rows = searcher.snapshot.rows(sql("web/cover"), parameters | {"count": _CANDIDATES})
    if rows and word.predicted:
        return _cropped(searcher, rows[0])
    for result in searcher.search(quote(word.word), 1).results:
        return pixels.thumbnail(searcher, result.image_id)
    raise NotFoundError(f"No photo has the word “{word.word}”.")


def _cropped(searcher: Searcher, best: Row) -> bytes:
    photo = Image.open(io.BytesIO(pixels.thumbnail(searcher, best["image_id"])))
    if best["own"]:
        own, others = masks_of(best["own"]), masks_of(best["others"] or [])
        return pixels.as_jpeg(photo.crop(best_view(own, others, photo.size, _SHAPE)))
    return pixels.as_jpeg(photo)
