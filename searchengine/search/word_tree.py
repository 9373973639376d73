"""The vocabulary as a tree with counts, and the words whose kind is in doubt."""

from dataclasses import dataclass

from searchengine.resources import sql
from searchengine.store.database import listed
from searchengine.store.snapshot import Snapshot
from searchengine.text.inflection import fold


@dataclass(frozen=True)
class Branch:
    word_id: int
    word: str
    kind: str
    in_doubt: bool
    photos: int
    """How many people gave this word, or any word below it."""
    narrower: int
    """How many words are directly below it."""
    spellings: list[str]
    broader: list[str]


@dataclass(frozen=True)
class Doubt:
    word_id: int
    word: str
    kind: str
    """The best guess."""
    photos: int


def branches(
    snapshot: Snapshot, parent_id: int | None, text: str, limit: int, offset: int
) -> list[Branch]:
    """Those that have narrower words come first, and then by the alphabet."""
    parameters = {"parent": parent_id, "text": fold(text), "limit": limit, "offset": offset}
    rows = snapshot.rows(sql("words/branches"), parameters)
    counts = {}
    if broad := [row["word_id"] for row in rows if row["narrower"]]:
        counted = snapshot.rows(
            "SELECT word_id, count(*) AS photos FROM internal.training_keywords "
            f"WHERE word_id IN ({listed(broad)}) GROUP BY word_id"
        )
        counts = {row.pop("word_id"): row for row in counted}
    return [Branch(**(row | counts.get(row["word_id"], {}))) for row in rows]


def doubts(snapshot: Snapshot) -> list[Doubt]:
    return [Doubt(**row) for row in snapshot.rows(sql("words/doubts"))]


def example_photos(snapshot: Snapshot, word_id: int, count: int) -> list[int]:
    """Ids of photos that people gave the word, the same ones each time."""
    query = "SELECT image_id FROM keywords WHERE word_id = ? ORDER BY hash(image_id) LIMIT ?"
    return [row["image_id"] for row in snapshot.rows(query, [word_id, count])]
