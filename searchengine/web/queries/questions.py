"""Photos about which a person is asked one word."""

from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word
from searchengine.store.database import Row, listed


def questions(searcher: Searcher, word: Word, image_ids: list[int]) -> list[Row]:
    """In order, each with the `answer` that it has, if any, and that answer's `batch`."""
    return with_photos(searcher, [{"image_id": n, "word": word.word} for n in image_ids])


def with_photos(searcher: Searcher, pairs: list[Row]) -> list[Row]:
    """Adds what is known of each `image_id` and `word`. Photos that are gone drop out."""
    query = sql("web/questions").format(image_ids=listed(row["image_id"] for row in pairs))
    rows = searcher.snapshot.rows(query, {"words": [row["word"] for row in pairs] or [""]})
    known = {(row["image_id"], row["word"]): row for row in rows}
    return [row | known[pair] for row in pairs if (pair := (row["image_id"], row["word"])) in known]
