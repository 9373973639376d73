"""Gives each spelling its lasting id and its kind, in the working database."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Connection
from searchengine.store.entries import RULE_ACTIONS
from searchengine.store.thesaurus import refresh_thesaurus as refresh_thesaurus
from searchengine.store.thesaurus import uses_in_rules
from searchengine.store.work import Work
from searchengine.text.headings import split_heading
from searchengine.text.thesaurus import Rule
from searchengine.text.words import Keyword, word_key

if TYPE_CHECKING:
    from searchengine.text.kinds import WordUse

_PAPERS_RECIPES = ("thesis", "eccv2002")


def refresh_vocabulary(work: Work, settings: Settings) -> None:
    """Call before a catalog is written."""
    from searchengine.text.kinds import WordUse, classify

    rules, given = _said(work)
    stated = work.execute(sql("store/word_uses")).fetchall()
    uses = given | uses_in_rules(rules)
    for key, word, count, hints in stated:
        uses[key] = WordUse(word, count, hints or (uses[key].hints if key in uses else {}))
    as_published = settings.tokens or settings.recipe in _PAPERS_RECIPES
    guesses = classify(list(uses.values()), settings.language)
    listed = work.execute("SELECT key, word_id, is_alias FROM words").fetchall()
    ids = {key: (word_id, is_alias) for key, word_id, is_alias in listed}
    merged = {word_key(word) for rule in rules if rule.action == "merge" for word in rule.words}
    new = sorted(uses.keys() - ids.keys())
    for key, word_id in zip(new, work.new_ids("word_ids", len(new)), strict=True):
        ids[key] = (word_id, key in merged)
    with database.transaction(work.connection):
        work.execute("DELETE FROM words WHERE key IN (SELECT unnest(?))", [list(uses)])
        work.append(
            "words",
            (
                (ids[key][0], key, use.text, *guess, ids[key][1])
                for (key, use), guess in zip(uses.items(), guesses, strict=True)
            ),
        )
        work.execute(
            "UPDATE word_settings SET language = ?, merges_forms = ?",
            [settings.language, not as_published],
        )


def add_words(work: Work, words: Iterable[str], language: str) -> None:
    """Words that nobody has used, which the text model may propose."""
    from searchengine.text.kinds import WordUse, classify

    known = {key for (key,) in work.execute("SELECT key FROM words").fetchall()}
    if new := [word for word in words if word_key(word) not in known]:
        guesses = classify([WordUse(word) for word in new], language)
        rows = zip(work.new_ids("word_ids", len(new)), new, guesses, strict=True)
        work.append("words", ((n, word_key(word), word, *guess, False) for n, word, guess in rows))


def forget_unused_words(work: Work) -> None:
    """Remove the words that no photo, correction or rule has. One that returns gets a new id."""
    rules, given = _said(work)
    work.execute(
        "DELETE FROM words WHERE key NOT IN (SELECT key FROM statements UNION SELECT unnest(?))",
        [[*given, *uses_in_rules(rules)]],
    )


def rules_in_force(work: Work) -> list[Rule]:
    return _said(work)[0]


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
            (
                image_id, keyword.source or source, table_id,
                word_key(part.text), part.text, part.kind,
                None if part is keyword else keyword.text,
                list(map(word_key, part.parents)) or None,
            )
            for image_id, given in keywords
            for keyword in given
            for part in split_heading(keyword)
        ),
    )  # fmt: skip


def _said(work: Work) -> "tuple[list[Rule], dict[str, WordUse]]":
    """The rules in force, and the words that corrections gave, by key."""
    from searchengine.text.kinds import WordUse

    in_force = CorrectionLog(work.folder).in_force((*RULE_ACTIONS, "confirm", "region"))
    rules = [Rule(c.action, str(c.word), c.value) for c in in_force if c.action in RULE_ACTIONS]
    given = [str(c.word) for c in in_force if c.action in ("confirm", "region")]
    return rules, {word_key(word): WordUse(word) for word in reversed(given)}


def kinds_of_new_words(cursor: Connection, keys: dict[str, str], language: str) -> dict[str, str]:
    return {}
