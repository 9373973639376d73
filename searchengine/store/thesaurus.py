"""The thesaurus as tables.

It is worked out when a catalog is written, and again over a snapshot only if rules or new words
have come since.
"""

import hashlib
from collections.abc import Iterable, Sequence

from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.database import Connection
from searchengine.store.entries import RULE_ACTIONS
from searchengine.text.common_words import is_everyday
from searchengine.text.inflection import fold, without_full_stop
from searchengine.text.kinds import WordUse, classify
from searchengine.text.thesaurus import MAX_DEPTH, Rule, Spelling, Term, Thesaurus
from searchengine.text.words import heading_kind, word_key

_TABLES = ("vocabulary", "spellings", "narrower", "word_paths", "names")


def refresh_thesaurus(cursor: Connection) -> None:
    """Bring the tables in `internal` up to date with `internal.corrections`."""
    rules, new_words = rules_said(cursor), _new_words(cursor)
    stored = "digest" in database.table_names(cursor, "catalog", "thesaurus")
    if (
        stored
        and not new_words
        and database.value(cursor, "FROM catalog.thesaurus.digest") == _digest(rules)
    ):
        for table in _TABLES:
            cursor.execute(
                f"CREATE OR REPLACE TABLE internal.{table} AS FROM catalog.thesaurus.{table}"
            )
    else:
        _write(cursor, "internal", _work_out(cursor, rules, new_words))


def store_thesaurus(connection: Connection, rules: Sequence[Rule]) -> None:
    """Add the thesaurus to the catalog that is being written."""
    if not _unlisted(connection, uses_in_rules(rules)):
        connection.execute("CREATE SCHEMA catalog.thesaurus")
        _write(connection, "catalog.thesaurus", _work_out(connection, rules))
        connection.execute("CREATE TABLE catalog.thesaurus.digest AS SELECT ?", [_digest(rules)])


def thesaurus_with(cursor: Connection, proposed: Sequence[Rule] = ()) -> Thesaurus:
    """A snapshot's thesaurus, as it would be after these rules."""
    rules, new_words = rules_said(cursor), _new_words(cursor)
    return _work_out(cursor, [*rules, *proposed], new_words)


def uses_in_rules(rules: Iterable[Rule]) -> dict[str, WordUse]:
    """The words that rules name, by key, with what the headings above them say of their kind."""
    words: dict[str, str] = {}
    parents: dict[str, str] = {}
    for rule in rules:
        for word in rule.words:
            words.setdefault(word_key(word), word)
        if rule.action == "broader":
            parents[word_key(rule.word)] = word_key(rule.words[1])
    headings = {key: kind for key in set(parents.values()) if (kind := heading_kind(key))}
    uses = {}
    for key, word in words.items():
        hint, above = None, key
        for _ in range(MAX_DEPTH if headings else 0):
            if not (above := parents.get(above, "")):
                break
            hint = headings.get(above, hint)
        uses[key] = WordUse(word, branches={hint: 1} if hint else {})
    return uses


def rules_said(cursor: Connection) -> list[Rule]:
    """Those in force in a snapshot, oldest first."""
    rules = cursor.execute(
        "SELECT action, word, value FROM internal.corrections "
        f"WHERE action IN {RULE_ACTIONS} ORDER BY number"
    )
    return [Rule(*row) for row in rules.fetchall()]


def _new_words(cursor: Connection) -> list[str]:
    """Those that people gave to photos and the catalog lacks."""
    words = cursor.execute(
        "SELECT arg_min(word, number) FROM internal.corrections "
        "ANTI JOIN catalog.vocabulary USING (key) WHERE action IN ('confirm', 'region') "
        "GROUP BY key ORDER BY min(number)"
    )
    return [word for (word,) in words.fetchall()]


def _digest(rules: Sequence[Rule]) -> str:
    text = "\n".join(f"{action}\t{word}\t{value}" for action, word, value in rules)
    return hashlib.sha256(text.encode()).hexdigest()


def _unlisted(cursor: Connection, uses: dict[str, WordUse]) -> dict[str, WordUse]:
    listed = set(cursor.execute("SELECT key FROM catalog.vocabulary").fetchnumpy()["key"])
    return {key: use for key, use in uses.items() if key not in listed}


def _work_out(
    cursor: Connection, rules: Sequence[Rule], new_words: Sequence[str] = ()
) -> Thesaurus:
    ((language, merges_forms),) = cursor.execute("FROM catalog.word_settings").fetchall()
    listed = cursor.execute(
        "SELECT key, word_id, word, kind, in_doubt, photos, from_captions, is_alias "
        "FROM catalog.vocabulary"
    ).fetchall()
    given = {word_key(word): WordUse(word) for word in new_words}
    new = _unlisted(cursor, given | uses_in_rules(rules))
    guesses = classify(list(new.values()), language, quick=True)
    spellings = [Spelling(*row) for row in listed] + [
        Spelling(key, -number, use.text, *guess)
        for number, ((key, use), guess) in enumerate(zip(new.items(), guesses, strict=True), 1)
    ]
    tagged = cursor.execute(
        "SELECT key, parent FROM catalog.tag_hierarchy ORDER BY uses DESC, key, parent"
    ).fetchall()
    return Thesaurus(spellings, tagged, rules, language, merges_forms)


def _write(cursor: Connection, schema: str, thesaurus: Thesaurus) -> None:
    rows = {
        "vocabulary": map(_vocabulary_row, thesaurus.terms),
        "spellings": (row for term in thesaurus.terms for row in _spelling_rows(term)),
        "narrower": (
            (above.word_id, term.word_id, above in term.broader)
            for term in thesaurus.terms
            for above in term.ancestors()
        ),
        "word_paths": (
            (term.word_id, path)
            for term in thesaurus.terms
            if term.broader
            for path in term.paths()
        ),
        "names": (
            (name, term.word_id, is_exact)
            for term in thesaurus.terms
            for name, is_exact in _names(thesaurus, term).items()
        ),
    }
    cursor.execute(sql("store/thesaurus_tables").format(schema=schema))
    for table in _TABLES:
        database.append(cursor, f"{schema}.{table}", rows[table])
    cursor.execute(sql("store/thesaurus_counts").format(schema=schema))


def _vocabulary_row(term: Term) -> tuple[object, ...]:
    by_kind = term.kind == "thing" and not term.in_doubt
    used = [each for each in term.spellings if each.photos]
    return (
        term.word_id,
        word_key(term.word),
        term.word,
        term.kind,
        term.in_doubt,
        by_kind if term.predict is None else term.predict,
        bool(term.predict),
        bool(used) and all(each.from_captions for each in used) and not term.controlled,
        term.controlled,
        is_everyday(term.word),
        sum(each.photos for each in used),
    )


def _spelling_rows(term: Term) -> list[tuple[object, ...]]:
    is_merged = len(term.spellings) > 1
    rows: dict[str, tuple[object, ...]] = {
        each.key: (each.key, each.text, each.spelling_id, term.word_id, each.photos, is_merged)
        for each in term.spellings
    }
    # "Horses" is the word even if everybody wrote "Horses."
    rows.setdefault(key := word_key(term.word), (key, term.word, None, term.word_id, 0, False))
    return list(rows.values())


def _names(thesaurus: Thesaurus, term: Term) -> dict[str, bool]:
    """What people may type for the word, and whether that is a spelling and not just a singular."""
    exact = [term.word, *(without_full_stop(each.key) for each in term.spellings)]
    inflected = (form for each in term.spellings for form in thesaurus.singulars(each))
    return dict.fromkeys(map(fold, inflected), False) | dict.fromkeys(map(fold, exact), True)
