"""Lays people's corrections over a snapshot, as the tables of sql/store/overlay/.

A correction costs work for its own pictures. Only one that changes the vocabulary, such as a rule
or the first use of a new word, has every table worked out again.
"""

from collections.abc import Sequence

from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import Changes, CorrectionLog
from searchengine.store.database import Connection
from searchengine.store.entries import RULE_ACTIONS, TWO_WORD_ACTIONS, Correction
from searchengine.store.named_regions import Name, Outlines, place_names
from searchengine.store.retouches import follow_retouches
from searchengine.store.thesaurus import refresh_thesaurus
from searchengine.text.words import word_key

_CHANGED = "picture_key IN (FROM internal.changed_pictures)"
_GIVING = ("confirm", "region")


def lay_over(cursor: Connection, log: CorrectionLog, outlines: Outlines) -> None:
    """Take in the entries that are new since the last call. The caller holds a transaction."""
    cursor.execute("CREATE TABLE IF NOT EXISTS internal.log_version AS SELECT 0 AS version")
    changes = log.changes_since(database.value(cursor, "FROM internal.log_version"))
    if changes.is_whole:
        cursor.execute(sql("store/overlay_tables"))
    # Undoing may take away a word's last use, and adding may bring its first.
    alters_vocabulary = changes.is_whole
    if changes.undone:
        alters_vocabulary |= _drop(cursor, changes.undone)
    if changes.added:
        alters_vocabulary = alters_vocabulary or _alters_vocabulary(cursor, changes)
        _add(cursor, changes.added)
    _place_region_names(cursor, outlines)
    if alters_vocabulary:
        refresh_thesaurus(cursor)
        cursor.execute(sql("store/overlay_everything") + sql("store/overlay"))
    else:
        cursor.execute(sql("store/overlay/2_verdicts") + sql("store/overlay/3_words"))
    cursor.execute("UPDATE internal.log_version SET version = ?", [changes.version])


def _drop(cursor: Connection, batches: set[str]) -> bool:
    """Take out the undone batches, and say whether that alters the vocabulary."""
    dropped = cursor.execute(
        "DELETE FROM internal.corrections WHERE batch IN (SELECT unnest(?)) "
        "RETURNING number, action, key",
        [list(batches)],
    ).fetchall()
    pictures = cursor.execute(
        "DELETE FROM internal.picture_corrections WHERE number IN (SELECT unnest(?)) "
        "RETURNING picture_key",
        [[number for number, _, _ in dropped]],
    ).fetchall()
    database.append(cursor, "internal.changed_pictures", set(pictures))
    return _are_decisive(cursor, dropped)


def _alters_vocabulary(cursor: Connection, changes: Changes) -> bool:
    added = [(n, each.action, _key(each.word)) for n, each in changes.added.items()]
    return _are_decisive(cursor, added)


def _are_decisive(cursor: Connection, entries: Sequence[tuple[int, str, str | None]]) -> bool:
    """Whether the vocabulary differs with these entries, which `internal.corrections` lacks."""
    if any(action in RULE_ACTIONS for _, action, _ in entries):
        return True
    first_uses = {key: n for n, action, key in sorted(entries)[::-1] if action in _GIVING}
    parameters = {"keys": list(first_uses), "numbers": list(first_uses.values())}
    return bool(first_uses and database.value(cursor, sql("store/first_uses"), parameters))


def _add(cursor: Connection, entries: dict[int, Correction]) -> None:
    database.append(
        cursor,
        "internal.corrections",
        (
            (number, c.action, _key(c.word), c.word,
             None if c.action == "region" else c.value,
             _key(c.value) if c.action in TWO_WORD_ACTIONS else None,
             c.picture_key, c.path, c.batch, c.made_at, c.author)
            for number, c in entries.items()
            if c.action != "retouch"
        ),
    )  # fmt: skip
    about_pictures = follow_retouches(entries.items())
    database.append(
        cursor,
        "internal.picture_corrections",
        (
            (number, c.action, _key(c.word), c.picture_key, c.orientation, c.value, False)
            for number, c in about_pictures
        ),
    )
    pictures = {(each.picture_key,) for _, each in about_pictures}
    database.append(cursor, "internal.changed_pictures", pictures)


def _place_region_names(cursor: Connection, outlines: Outlines) -> None:
    named = f"action = 'region' AND {_CHANGED}"
    names = cursor.execute(
        f"SELECT {', '.join(Name._fields)} FROM internal.picture_corrections WHERE {named} "
        "ORDER BY number"
    ).fetchall()
    cursor.execute(f"DELETE FROM internal.named_regions WHERE {_CHANGED}")
    if not names:
        return
    regions, replaced = place_names([Name(*row) for row in names], outlines)
    database.append(
        cursor,
        "internal.named_regions",
        ((*region, name.key, name.picture_key) for region, name in regions.items()),
    )
    cursor.execute(
        "UPDATE internal.picture_corrections "
        "SET replaced = (number, picture_key) IN (SELECT unnest(?::INT[]), unnest(?::TEXT[])) "
        f"WHERE {named}",
        [[name.number for name in replaced], [name.picture_key for name in replaced]],
    )


def _key(word: str | None) -> str | None:
    return word and word_key(word)
