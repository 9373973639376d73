"""Blobs: the regions that they stand for, and their rows of the translation table."""

from searchengine import ids
from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word
from searchengine.store.database import Row, listed
from searchengine.web.queries.lookup import NotFoundError, images_of

_BLOBS_A_WORD = 6
_CROPS_A_BLOB = 6
_CROPS_ON_ITS_PAGE = 56


def blobs_of_word(searcher: Searcher, word: Word) -> list[Row]:
    if not word.predicted:
        return []
    parameters = {"model_word_id": word.model_word_id, "count": _BLOBS_A_WORD}
    blobs = searcher.snapshot.rows(sql("web/word_blobs"), parameters)
    members = _members(searcher, [blob["blob_id"] for blob in blobs], 4 * _CROPS_A_BLOB)
    shown = [blob | {"region_ids": _varied(members, blob["blob_id"])} for blob in blobs]
    return sorted(shown, key=lambda blob: -blob["probability"])


def blob_details(searcher: Searcher, blob_id: int) -> Row:
    snapshot = searcher.snapshot
    rows = snapshot.rows("SELECT blob_id, size FROM blobs WHERE blob_id = ?", [blob_id])
    if not rows:
        raise NotFoundError(f"There is no blob {blob_id}; each training numbers its blobs anew.")
    members = _members(searcher, [blob_id], _CROPS_ON_ITS_PAGE)
    return rows[0] | {
        "words": snapshot.rows(sql("web/blob_words"), {"blob_id": blob_id}),
        "region_ids": [row["region_id"] for row in members],
        "regions": members[0]["members"] if members else 0,
    }


def _varied(members: list[Row], blob_id: int) -> list[int]:
    """The blob's first few regions, each from another photo."""
    by_picture: dict[int, int] = {}
    for row in members:
        if row["blob_id"] == blob_id:
            by_picture.setdefault(row["picture_id"], row["region_id"])
    return list(by_picture.values())[:_CROPS_A_BLOB]


def _members(searcher: Searcher, blob_ids: list[int], count: int) -> list[Row]:
    query = sql("web/blob_regions").format(blobs=listed(blob_ids))
    rows = searcher.snapshot.rows(query, {"count": count})
    images = images_of(searcher, (row["picture_id"] for row in rows))
    return [
        row | {"region_id": ids.region_id(images[row["picture_id"]], row["region"])} for row in rows
    ]
