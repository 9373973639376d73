"""The words that the text model may propose where people gave too few."""

from searchengine.store.work import Work


def listed_words(work: Work) -> list[str]:
    from searchengine.collection.tables.word_lists import everyday_words

    return work.get("word list") or everyday_words()
