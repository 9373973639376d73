"""The vocabulary, and what is known of each word."""

from collections import Counter
from typing import NamedTuple

from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word
from searchengine.store.database import Row, listed
from searchengine.text.words import word_key
from searchengine.web.queries.blobs import blobs_of_word
from searchengine.web.queries.lookup import NotFoundError
from searchengine.web.queries.progress import keyworded, suggested

VERDICTS = (
    "trusted", "worth a look", "needs examples", "not measured yet", "hard to see", "proposed",
    "not predicted",
)  # fmt: skip
"""sql/web/words.sql draws the lines between them."""
ORDERS = ("word", "kind", "photos", "support", "precision", "recall", "average_precision")
_PRIVATE = "key, learned, wanted, proposals, trained_id, listed"
_MISTAKES_SHOWN = 8
_CONFUSIONS_SHOWN = 8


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
        "WHERE listed AND $verdict IN ('', verdict) "
        "AND contains(strip_accents(key), strip_accents($part)) "
        f"ORDER BY {order} {direction} NULLS LAST, proposals DESC, key LIMIT $limit OFFSET $offset",
        {
            "verdict": choice.verdict,
            "part": word_key(choice.containing),
            "limit": limit,
            "offset": offset,
        },
    )


def count_verdicts(searcher: Searcher) -> Counter[str]:
    query = f"SELECT verdict, count(*) AS words FROM ({sql('web/words')}) WHERE listed GROUP BY 1"
    return Counter({row["verdict"]: row["words"] for row in searcher.snapshot.rows(query)})


def find_word(searcher: Searcher, text: str) -> Word:
    """Accents tell two words apart, but may be left off where they don't."""
    words = searcher.vocabulary.exactly(text)
    if not words:
        raise NotFoundError(f"“{text}” is not a word of this collection.")
    return next((each for each in words if word_key(each.word) == word_key(text)), words[0])


def word_row(searcher: Searcher, word: Word) -> Row:
    query = f"{sql('web/words')} WHERE word_id = {word.word_id:d}"
    rows = searcher.snapshot.rows(
        f"SELECT * EXCLUDE (key, learned, proposals, listed) FROM ({query})"
    )
    if not rows:
        raise NotFoundError(f"“{word.word}” is no longer a word of this collection.")
    return rows[0]


def word_details(searcher: Searcher, word: Word) -> Row:
    snapshot, row = searcher.snapshot, word_row(searcher, word)
    trained = {"trained_id": row.pop("trained_id")}

    def held_out(table: str, query: str, **parameters: object) -> list[Row]:
        if table not in snapshot.result_tables or not word.predicted:
            return []
        return snapshot.rows(query, trained | parameters)

    scored = {"cutoff": word.cutoff}
    (related,) = snapshot.rows(sql("web/related_words"), {"word_id": word.word_id})
    return (
        row
        | related
        | {
            "found": searcher.count(word),
            "keyworded": searcher.total(keyworded(word)),
            "suggested": searcher.total(suggested(word)),
            "cluster": [each.word for each in searcher.vocabulary.cluster_of(word)],
            "blobs": blobs_of_word(searcher, word),
            "curve": held_out(
                "word_curves",
                "SELECT recall, precision, probability FROM word_curves "
                "WHERE word_id = $trained_id ORDER BY recall",
            ),
            "confused_with": held_out("held_out_predictions", _confusions(), **scored),
            "mistakes": held_out(
                "held_out_predictions",
                sql("web/mistakes"),
                **scored,
                word_id=word.word_id,
                count=_MISTAKES_SHOWN,
            ),
        }
    )


def held_out_photos(
    searcher: Searcher, word: Word, figure: str, missed: Word | None
) -> list[list[int]]:
    """The ids of those that count for a figure, and of those that count against it.

    A confusion has just the one list: those wrongly given the word, on which `missed` was missed.
    """
    snapshot = searcher.snapshot
    parameters = {"trained_id": word_row(searcher, word)["trained_id"], "cutoff": word.cutoff}
    if "held_out_predictions" not in snapshot.result_tables or not word.predicted:
        raise NotFoundError(f"“{word.word}” has not been measured.")
    if missed:
        rows = snapshot.rows(sql("web/confusions"), parameters)
        return [[row["image_id"] for row in rows if row["word"] == missed.word]]
    rows = snapshot.rows(sql("web/held_out"), parameters)
    against = (True, False) if figure == "precision" else (False, True)
    return [
        [row["image_id"] for row in rows if (row["is_given"], row["is_keyword"]) == outcome]
        for outcome in ((True, True), against)
    ]


def as_results(searcher: Searcher, image_ids: list[int]) -> list[Row]:
    """What a tile needs, in the order given."""
    rows = searcher.snapshot.rows(
        "SELECT image_id, path, identifier, width, height FROM images "
        f"WHERE image_id IN ({listed(image_ids)})"
    )
    photos = {row["image_id"]: row for row in rows}
    return [photos[image_id] for image_id in image_ids]


def _confusions() -> str:
    return (
        f"SELECT word, count(*) AS photos FROM ({sql('web/confusions')}) "
        f"GROUP BY word ORDER BY photos DESC, word LIMIT {_CONFUSIONS_SHOWN}"
    )
