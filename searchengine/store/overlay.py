"""Lays people's corrections over a snapshot, as the tables of sql/store/overlay/."""

from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Connection
from searchengine.store.named_regions import Outlines, place_names
from searchengine.store.vocabulary import kinds_of_new_words
from searchengine.text.words import word_key


def lay_over(cursor: Connection, log: CorrectionLog, outlines: Outlines, language: str) -> None:
    corrections = log.in_force()
    cursor.execute(sql("store/overlay_tables"))
    keys = {word: word_key(word) for word in {each.word or "" for each in corrections}}
    kinds = kinds_of_new_words(cursor, keys, language)
    database.append(
        cursor,
        "internal.corrections",
        (
            (number, c.action, keys[c.word or ""], c.word, kinds.get(c.word or ""),
             None if c.action == "region" else c.value, c.picture_key, c.path, c.batch, c.made_at)
            for number, c in enumerate(corrections, 1)
        ),
    )  # fmt: skip
    placed = place_names(corrections, outlines)
    named = ((*region, keys[word]) for region, word in placed.items())
    database.append(cursor, "internal.named_regions", named)
    cursor.execute(sql("store/overlay"))
