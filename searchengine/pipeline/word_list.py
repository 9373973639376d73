"""The words that the text model may propose where people gave too few."""

from pathlib import Path

from searchengine.collection.tables.word_lists import everyday_words, read_word_list
from searchengine.errors import SearchEngineError
from searchengine.store.work import Work


def listed_words(work: Work) -> list[str]:
    return work.get("word list") or everyday_words()


def refresh_word_list(work: Work, path: str | None) -> list[str]:
    """Reads the user's own list again, and returns what they should know."""
    try:
        words = read_word_list(Path(path)) if path else None
    except SearchEngineError as error:
        return [f"{error} The words that it gave before are kept."]
    if words != work.get("word list"):
        with work.change():
            work.set("word list", words)
    return []
