"""Gives each word its lasting id, its spelling and its kind."""

from collections.abc import Iterable

from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Connection
from searchengine.store.work import Work
from searchengine.text.words import Keyword, word_key


def refresh_vocabulary(work: Work, settings: Settings) -> None:
    """Call before a catalog is written."""
    in_force = CorrectionLog(work.folder).in_force()
    given = (str(each.word) for each in in_force if each.action in ("confirm", "region"))
    refresh_words(work, given, settings.language)


def refresh_thesaurus(cursor: Connection) -> bool:
    """Whether a key may now stand for another word."""
    return True


def refresh_words(work: Work, corrected: Iterable[str], language: str) -> None:
    """`corrected` are the words that people gave in corrections, some of which may be new."""
    from searchengine.text.kinds import WordUse, decide_kinds

    stated = work.execute(sql("store/word_uses")).fetchall()
    uses = {word_key(word): WordUse(word, 1, {}) for word in reversed(list(corrected))}
    uses |= {key: WordUse(word, count, hints or {}) for key, word, count, hints in stated}
    kinds = dict(zip(uses, decide_kinds(list(uses.values()), language), strict=True))
    ids = dict(work.execute("SELECT key, word_id FROM words").fetchall())
    new = sorted(uses.keys() - ids.keys())
    ids |= zip(new, work.new_ids("word_ids", len(new)), strict=True)
    with database.transaction(work.connection):
        work.execute("DELETE FROM words WHERE key IN (SELECT unnest(?))", [list(uses)])
        work.append("words", ((ids[key], key, use.text, kinds[key]) for key, use in uses.items()))


def add_words(work: Work, words: Iterable[str], language: str) -> None:
    """Words that nobody has used, which the text model may propose."""
    from searchengine.text.kinds import WordUse, decide_kinds

    known = {key for (key,) in work.execute("SELECT key FROM words").fetchall()}
    if new := [word for word in words if word_key(word) not in known]:
        kinds = decide_kinds([WordUse(word, 1, {}) for word in new], language)
        ids = work.new_ids("word_ids", len(new))
        work.append("words", zip(ids, map(word_key, new), new, kinds, strict=True))


def add_statements(
    work: Work,
    source: str,
    keywords: Iterable[tuple[int, Iterable[Keyword]]],
    table_id: int | None = None,
) -> None:
    """`keywords` pairs an image's id with its keywords."""
    work.append(
        "statements",
        (
            (image_id, source, table_id, word_key(each.text), each.text, each.kind)
            for image_id, given in keywords
            for each in given
        ),
    )


def kinds_of_new_words(cursor: Connection, keys: dict[str, str], language: str) -> dict[str, str]:
    """For the corrected words that the catalog lacks. `keys` maps each word to its key."""
    query = "SELECT key FROM catalog.vocabulary"
    known = set(cursor.execute(query).fetchnumpy()["key"]) if keys else set()
    if not (new := [word for word, key in keys.items() if key not in known]):
        return {}
    from searchengine.text.kinds import WordUse, decide_kinds

    return dict(
        zip(new, decide_kinds([WordUse(word, 1, {}) for word in new], language), strict=True)
    )
