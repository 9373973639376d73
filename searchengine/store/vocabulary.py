"""Gives each spelling its lasting id and its kind, in the working database."""

from collections.abc import Container, Iterable

from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import CorrectionLog
from searchengine.store.entries import RULE_ACTIONS
from searchengine.store.thesaurus import uses_in_rules
from searchengine.store.work import Work
from searchengine.text.headings import split_heading
from searchengine.text.kinds import WordUse, decide, gather_evidence
from searchengine.text.thesaurus import Rule
from searchengine.text.words import Keyword, word_key

_PAPERS_RECIPES = ("thesis", "eccv2002")


def refresh_vocabulary(work: Work, settings: Settings) -> None:
    """Call before a catalog is written."""
    rules, given = _said(work)
    uses = given | uses_in_rules(rules)
    for key, word, count, hints, branches in work.execute(sql("store/word_uses")).fetchall():
        ruled = dict.fromkeys(uses[key].branches, count) if key in uses else {}
        uses[key] = WordUse(word, count, hints or {}, branches or ruled)
    as_in_papers = settings.tokens or settings.recipe in _PAPERS_RECIPES
    aliases = {word_key(word) for rule in rules if rule.action == "merge" for word in rule.words}
    with database.transaction(work.connection):
        _store(work, uses, settings.language, as_in_papers, aliases)
        work.execute(
            "UPDATE word_settings SET language = ?, merges_forms = ?",
            [settings.language, not as_in_papers],
        )


def add_words(work: Work, words: Iterable[str], language: str) -> None:
    """Words that nobody has used, which the text model may propose."""
    known = {key for (key,) in work.execute("SELECT key FROM words").fetchall()}
    _store(work, {word_key(w): WordUse(w) for w in words if word_key(w) not in known}, language)


def _store(
    work: Work,
    uses: dict[str, WordUse],
    language: str,
    as_in_papers: bool = False,
    aliases: Container[str] = (),
) -> None:
    """Decide the kinds of the words that are new, or whose evidence has changed."""
    stored = {row["key"]: row for row in work.rows("FROM words")}
    evidence = dict(zip(uses, gather_evidence(list(uses.values())), strict=True))
    bases = {
        key: repr((uses[key].text, *each[1:], language, as_in_papers))
        for key, each in evidence.items()
    }
    changed = sorted(key for key in uses if bases[key] != stored.get(key, {}).get("basis"))
    guesses = decide([evidence[key] for key in changed], language, trusting=as_in_papers)
    new = [key for key in changed if key not in stored]
    for key, word_id in zip(new, work.new_ids("word_ids", len(new)), strict=True):
        stored[key] = {"word_id": word_id, "is_alias": key in aliases}
    work.execute("DELETE FROM words WHERE key IN (SELECT unnest(?::VARCHAR[]))", [changed])
    work.append(
        "words",
        (
            (
                stored[key]["word_id"],
                key,
                uses[key].text,
                *guess,
                stored[key]["is_alias"],
                bases[key],
            )
            for key, guess in zip(changed, guesses, strict=True)
        ),
    )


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


def _said(work: Work) -> tuple[list[Rule], dict[str, WordUse]]:
    """The rules in force, and the words that corrections gave, by key."""
    in_force = CorrectionLog(work.folder).in_force((*RULE_ACTIONS, "confirm", "region"))
    rules = [Rule(c.action, str(c.word), c.value) for c in in_force if c.action in RULE_ACTIONS]
    given = [str(c.word) for c in in_force if c.action in ("confirm", "region")]
    return rules, {word_key(word): WordUse(word) for word in reversed(given)}
