"""Keywords that do not come from a photo's own tags: tables, captions and folder names."""

from collections.abc import Iterable

from searchengine.collection.folder_names import folder_keywords
from searchengine.pipeline.stages.tables import File, refresh_tables
from searchengine.recipes import Settings
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Work


def refresh_keywords(work: Work, settings: Settings, unread: Iterable[File] = ()) -> list[str]:
    """Redo what is out of date, and return what the user should know.

    `unread` files are not in the index, yet rows may name them.
    """
    notes = refresh_tables(work, unread)
    if work.is_stale("captions"):
        _refresh_captions(work, settings.language)
    if work.is_stale("folder keywords"):
        _refresh_folder_keywords(work, settings.folder_keywords)
    return notes


def _refresh_captions(work: Work, language: str) -> None:
    captioned = work.execute(
        "SELECT DISTINCT image_id, caption FROM notes WHERE caption IS NOT NULL ORDER BY ALL"
    ).fetchall()
    with work.change():
        work.execute("DELETE FROM statements WHERE source = 'caption'; DELETE FROM caption_terms")
        if captioned:
            from searchengine.text.captions import caption_keywords, caption_terms

            image_ids, captions = zip(*captioned, strict=True)
            words = caption_keywords(captions, language)
            add_statements(work, "caption", zip(image_ids, words, strict=True))
            terms = ((term, n) for n, text in captioned for term in caption_terms(text, language))
            work.append("caption_terms", set(terms))
        work.mark_fresh("captions")


def _refresh_folder_keywords(work: Work, wanted: bool) -> None:
    with work.change():
        work.execute("DELETE FROM statements WHERE source = 'folder'")
        if wanted:
            files = work.execute("SELECT image_id, relative FROM files").fetchall()
            add_statements(work, "folder", ((n, folder_keywords(path)) for n, path in files))
        work.mark_fresh("folder keywords")
