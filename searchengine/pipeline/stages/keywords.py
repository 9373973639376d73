"""Keywords that do not come from a photo's own tags: tables, captions and folder names."""

from collections import Counter
from collections.abc import Iterable

from searchengine.collection.folder_names import folder_keywords
from searchengine.pipeline.stages.tables import refresh_tables
from searchengine.pipeline.table_reports import File
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Work
from searchengine.text.words import Keyword

_GROWTH = 1.5


def refresh_keywords(work: Work, settings: Settings, unread: Iterable[File] = ()) -> list[str]:
    """Redo what is out of date, and return what the user should know.

    `unread` files are not in the index, yet rows may name them.
    """
    notes = refresh_tables(work, unread, settings.language)
    if work.is_stale("captions"):
        _refresh_captions(work, settings.language)
    if work.is_stale("folder keywords"):
        _refresh_folder_keywords(work, settings.folder_keywords)
    return notes


def _refresh_captions(work: Work, language: str) -> None:
    with work.change():
        work.execute("SET VARIABLE language = ?", [language])
        unread = work.execute(sql("store/unread_captions")).fetchall()
        if unread:
            # Compounds and surnames show only across many captions, so now and then all are read.
            total = work.value("SELECT count(*) FROM captioned")
            if total >= _GROWTH * work.get("captions read together", 0) + 1:
                work.set("captions read together", total)
                work.execute("DELETE FROM read_captions")
                unread = work.execute(sql("store/unread_captions")).fetchall()
            _read_captions(work, unread, language)
        work.execute("DROP TABLE captioned")
        work.mark_fresh("captions")


def _read_captions(work: Work, unread: list[tuple[int, int, str]], language: str) -> None:
    from searchengine.text.captions import caption_keywords, caption_terms

    phrases = work.execute(
        "SELECT DISTINCT word, kind FROM statements WHERE source = 'caption' AND word LIKE '% %'"
    ).fetchall()
    image_ids, digests, captions = zip(*unread, strict=True)
    words = caption_keywords(captions, language, [Keyword(*phrase) for phrase in phrases])
    add_statements(work, "caption", zip(image_ids, words, strict=True))
    terms = {(term, n) for n, _, text in unread for term in caption_terms(text, language)}
    work.append("caption_terms", terms)
    word_counts = Counter(n for n, found in zip(image_ids, words, strict=True) for _ in found)
    term_counts = Counter(n for _, n in terms)
    read = set(zip(image_ids, digests, strict=True))
    work.append("read_captions", ((n, d, word_counts[n], term_counts[n]) for n, d in read))


def _refresh_folder_keywords(work: Work, wanted: bool) -> None:
    with work.change():
        work.execute("DELETE FROM statements WHERE source = 'folder' AND table_id IS NULL")
        if wanted:
            files = work.execute("SELECT image_id, relative FROM files").fetchall()
            add_statements(work, "folder", ((n, folder_keywords(path)) for n, path in files))
        work.mark_fresh("folder keywords")
