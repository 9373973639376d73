"""The vocabulary, and what is known of each word."""

from collections import Counter
from typing import NamedTuple

from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import quote
from searchengine.search.vocabulary import Word
from searchengine.store.database import Row
from searchengine.text.words import word_key
from searchengine.web.queries.blobs import blobs_of_word
from searchengine.web.queries.lookup import NotFoundError, images_of

VERDICTS = ("trusted", "worth a look", "needs examples", "hard to see", "proposed", "not predicted")
"""sql/web/words.sql draws the lines between them."""
ORDERS = ("word", "kind", "photos", "support", "precision", "recall", "average_precision")
_PRIVATE = "key, learned, wanted, proposals"
_MISTAKES_SHOWN = 8


class WordChoice(NamedTuple):
    """Which words to list. A minus before the order makes it falling."""

    order: str = "-photos"
    verdict: str = ""
    containing: str = ""


def list_words(
    searcher: Searcher, choice: WordChoice, limit: int | None, offset: int = 0
) -> list[Row]:
    column = choice.order.removeprefix("-")
    if column not in ORDERS:
        raise SearchEngineError(f"Words can be sorted by {', '.join(ORDERS)}.")
    direction = "DESC" if choice.order.startswith("-") else "ASC"
    order = "strip_accents(key)" if column == "word" else column
    return searcher.snapshot.rows(
        f"SELECT * EXCLUDE ({_PRIVATE}) FROM ({sql('web/words')}) "
        "WHERE $verdict IN ('', verdict) AND contains(strip_accents(key), strip_accents($part)) "
        f"ORDER BY {order} {direction} NULLS LAST, proposals DESC, key LIMIT $limit OFFSET $offset",
        {
            "verdict": choice.verdict,
            "part": word_key(choice.containing),
            "limit": limit,
            "offset": offset,
        },
    )


def count_verdicts(searcher: Searcher) -> Counter[str]:
    query = f"SELECT verdict, count(*) AS words FROM ({sql('web/words')}) GROUP BY verdict"
    return Counter({row["verdict"]: row["words"] for row in searcher.snapshot.rows(query)})


def find_word(searcher: Searcher, text: str) -> Word:
    """Accents tell two words apart, but may be left off where they don't."""
    words = searcher.vocabulary.exactly(text)
    if not words:
        raise NotFoundError(f"“{text}” is not a word of this collection.")
    return next((each for each in words if word_key(each.word) == word_key(text)), words[0])


def word_row(searcher: Searcher, word: Word) -> Row:
    query = f"{sql('web/words')} AND word_id = {word.word_id:d}"
    rows = searcher.snapshot.rows(f"SELECT * EXCLUDE (key, learned, proposals) FROM ({query})")
    if not rows:
        raise NotFoundError(f"“{word.word}” is no longer a word of this collection.")
    return rows[0]


def word_details(searcher: Searcher, word: Word) -> Row:
    snapshot = searcher.snapshot

    def held_out(table: str, query: str, **parameters: object) -> list[Row]:
        if table not in snapshot.result_tables or not word.predicted:
            return []
        return snapshot.rows(query, {"word_id": word.word_id} | parameters)

    mistakes = held_out(
        "held_out_predictions", sql("web/mistakes"), cutoff=word.cutoff, count=_MISTAKES_SHOWN
    )
    images = images_of(searcher, (row["picture_id"] for row in mistakes))
    said, ids = searcher.postings.said(word.word_id), searcher.postings.image_ids
    overruled = {True: ids[said.rejected], False: ids[said.given]}
    mistakes = [
        row
        | {"image_id": images[picture], "answered": images[picture] in overruled[row["is_keyword"]]}
        for row in mistakes
        if (picture := row.pop("picture_id")) in images
    ]
    return word_row(searcher, word) | {
        "found": searcher.count(word),
        "cluster": [each.word for each in searcher.vocabulary.cluster_of(word)],
        "blobs": blobs_of_word(searcher, word),
        "curve": held_out(
            "word_curves",
            "SELECT recall, precision, probability FROM word_curves WHERE word_id = $word_id "
            "ORDER BY recall",
        ),
        "confused_with": held_out(
            "confusions",
            "SELECT word, c.photos FROM confusions AS c JOIN words ON words.word_id = keyword_id "
            "WHERE c.word_id = $word_id ORDER BY c.photos DESC, word",
        ),
        "mistakes": mistakes,
    }


def cover(searcher: Searcher, word: Word) -> int:
    """The id of a photo to stand for the word: one that people gave it, if the model agrees."""
    said, postings = searcher.postings.said(word.word_id), searcher.postings
    if word.predicted and not word.proposed:
        rows = searcher.snapshot.rows(sql("web/cover"), {"model_word_id": word.model_word_id})
        best = images_of(searcher, (row["picture_id"] for row in rows)).values()
        wanted = postings.image_ids[said.given]
        refused = postings.image_ids[said.rejected]
        for image_id in best:
            if image_id in wanted or not (len(wanted) or image_id in refused):
                return image_id
    for image_id in searcher.rank(quote(word.word), 1).tolist():
        return int(image_id)
    raise NotFoundError(f"No photo has the word “{word.word}”.")
