"""`index.words`: tidies the vocabulary.

Each change is a rule in the corrections log: it is signed, changes search at once, teaches the next
training, and holds for keywords that arrive later. No photo or table is changed.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from searchengine.atomic import replacing
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search import word_tree
from searchengine.search.searcher import Searcher
from searchengine.search.vocabulary import Word
from searchengine.search.word_tree import Branch, Doubt
from searchengine.store.correcting import Corrections
from searchengine.store.entries import MAX_WORD, Action, Correction
from searchengine.store.thesaurus import rules_said, thesaurus_with
from searchengine.text.inflection import base_form
from searchengine.text.thesaurus import MAX_DEPTH, Rule
from searchengine.text.words import tidy, word_key

if TYPE_CHECKING:
    from searchengine.search.duplicates import Duplicate

PathLike = str | os.PathLike[str]

_FEW_RULES = 100


@dataclass(frozen=True)
class Imported:
    words: int
    """In the file."""
    rules: int
    """How many were not in force yet."""
    batch: str | None
    """What `corrections.undo` takes, unless nothing was new."""
    ambiguous: list[str]
    """Synonyms that were left out, because the file gives them to more than one word."""


class Words:
    """The methods that make a rule return the id of its batch, which `corrections.undo` takes."""

    def __init__(self, corrections: Corrections, searcher: Callable[[], Searcher]) -> None:
        self._corrections = corrections
        self._searcher = searcher

    def by(self, author: str) -> "Words":
        """The same, signed by this author rather than the system's user."""
        return Words(self._corrections.by(author), self._searcher)

    def merge(self, words: str | Iterable[str], into: str, *, batch: str | None = None) -> str:
        """Make the words spellings of `into`, which may be a new name."""
        listed = [words] if isinstance(words, str) else words
        # A new name takes the id of the first.
        commonest = sorted(listed, key=lambda word: -self._word(word).photos)
        rules = [Rule("merge", self._spelling(word), tidy(into)) for word in commonest]
        return self._record(rules, batch)

    def broader(self, word: str, broader: str, *, batch: str | None = None) -> str:
        """Put a word under another. One of the two may be new."""
        below, above = self._lookup(word), self._lookup(broader)
        if below and below == above:
            raise SearchEngineError(f"“{below.word}” cannot go under itself: that would be a loop.")
        rule = Rule("broader", tidy(word) if above else self._spelling(word), tidy(broader))
        return self._record([rule], batch)

    def detach(self, word: str, broader: str, *, batch: str | None = None) -> str:
        """Take a word from under another, whether a rule or the photos' tags put it there."""
        below, above = self._word(word), self._word(broader)
        query = "SELECT 1 FROM internal.narrower WHERE word_id = ? AND narrower_id = ? AND direct"
        if not self._searcher().snapshot.value(query, [above.word_id, below.word_id]):
            raise SearchEngineError(f"“{below.word}” is not directly under “{above.word}”.")
        return self._record([Rule("detach", below.word, above.word)], batch)

    def keep_apart(self, word: str, other: str, *, batch: str | None = None) -> str:
        """They are not duplicates. This also parts a spelling from the word it was merged into."""
        first, second = self._spelling(word), self._spelling(other)
        if word_key(first) == word_key(second):
            raise SearchEngineError(f"“{word}” and “{other}” are the same spelling.")
        if (shared := self._word(word)) != self._word(other):
            return self._record([Rule("distinct", first, second)], batch)
        # Any of the word's spellings may be the one that a rule named.
        language = self._searcher().vocabulary.language
        if base_form(first, language) == base_form(shared.word, language):
            first, second = second, first
        query = "SELECT spelling FROM internal.spellings WHERE word_id = ?"
        spellings = [
            row["spelling"] for row in self._searcher().snapshot.rows(query, [shared.word_id])
        ]
        forms = [s for s in spellings if base_form(s, language) == base_form(first, language)]
        leaving = [first] if word_key(second) in map(word_key, forms) else forms
        staying = [s for s in spellings if word_key(s) not in map(word_key, leaving)]
        return self._record([Rule("distinct", a, b) for a in leaving for b in staying], batch)

    def add(self, words: str | Iterable[str], *, batch: str | None = None) -> str:
        """Make them words of the vocabulary, whether or not a photo has them."""
        listed = [words] if isinstance(words, str) else words
        return self._record([Rule("term", tidy(word)) for word in listed], batch)

    def import_file(self, path: PathLike, name: str | None = None) -> Imported:
        """Add a Lightroom keyword list, a table or a SKOS file as one batch. Messages call the file
        `name`, if that is given."""
        from searchengine.collection.thesauri import read_thesaurus
        from searchengine.collection.thesauri.entries import as_rules

        language = self._searcher().vocabulary.language
        rules, ambiguous = as_rules(read_thesaurus(Path(path), language, name), language)
        with self._searcher().snapshot.connection.cursor() as cursor:
            in_force = set(rules_said(cursor))
        new = [rule for rule in rules if rule not in in_force]
        words = sum(rule.action == "term" for rule in rules)
        return Imported(words, len(new), self._record(new, None) if new else None, ambiguous)

    def export_file(self, path: PathLike, *, overwrite: bool = False) -> int:
        """Write the format that the extension names, and return the number of words."""
        file = Path(path)
        if file.exists() and not overwrite:
            raise SearchEngineError(
                f"{file} exists already: choose another name or add --overwrite."
            )
        content, count = self.exported(file.name)
        try:
            with replacing(file) as draft:
                draft.write_bytes(content)
        except OSError as error:
            raise SearchEngineError(f"{file} cannot be written: {error.strerror}.") from error
        return count

    def exported(self, name: str) -> tuple[bytes, int]:
        """What `export_file` would write to a file of this name, and the number of words."""
        from searchengine.collection.thesauri import thesaurus_file
        from searchengine.collection.thesauri.entries import Entry

        searcher = self._searcher()
        entries = [Entry(**row) for row in searcher.snapshot.rows(sql("words/entries"))]
        return thesaurus_file(entries, name, searcher.vocabulary.language), len(entries)

    def duplicates(self) -> "list[Duplicate]":
        """Pairs that are probably one word, likeliest first."""
        from searchengine.search.duplicates import find_duplicates

        return find_duplicates(self._searcher().snapshot)

    def in_doubt(self) -> list[Doubt]:
        """The words that are not predicted until `corrections.set_kind` says what they are."""
        return word_tree.doubts(self._searcher().snapshot)

    def tree(
        self, under: str | None = None, *, containing: str = "", limit: int = 1000, offset: int = 0
    ) -> list[Branch]:
        """The words at the top, or directly `under` one, or with `containing` in a spelling."""
        parent_id = self._word(under).word_id if under else None
        return word_tree.branches(self._searcher().snapshot, parent_id, containing, limit, offset)

    def _record(self, rules: Sequence[Rule], batch: str | None) -> str:
        for word in (
            word for rule in rules for word in rule.words if not 0 < len(word) <= MAX_WORD
        ):
            shown = f", unlike “{word[:40]}…”" if word else ""
            raise SearchEngineError(f"A word needs 1 to {MAX_WORD} characters{shown}.")
        if self._might_loop([rule for rule in rules if rule.action in ("merge", "broader")]):
            self._refuse_loops(rules)
        entries = [Correction(cast(Action, action), word, value) for action, word, value in rules]
        return self._corrections.record(entries, batch=batch)

    def _might_loop(self, links: Sequence[Rule]) -> bool:
        """A quick test that spares most single rules the working out of the whole thesaurus."""
        if len({rule.value for rule in links}) != 1 or len(links) > _FEW_RULES:
            return bool(links)
        vocabulary = self._searcher().vocabulary
        named = {word for rule in links for word in rule.words}
        word_ids = [each.word_id for word in named for each in vocabulary.inflected(word)]
        parameters = {"word_ids": word_ids, "half_depth": MAX_DEPTH // 2}
        return bool(self._searcher().snapshot.value(sql("words/might_loop"), parameters))

    def _refuse_loops(self, rules: Sequence[Rule]) -> None:
        with self._searcher().snapshot.connection.cursor() as cursor:
            if not (after := thesaurus_with(cursor, rules).left_out):
                return
            before = thesaurus_with(cursor).left_out
        if len(after) <= len(before):
            return
        known = {(term.word, parent.word) for term, parent in before}
        term, parent = next((p for p in after if (p[0].word, p[1].word) not in known), after[-1])
        if term in parent.ancestors():
            raise SearchEngineError(
                f"Nothing was changed, because that would make a loop: “{term.word}” would be both "
                f"above and under “{parent.word}”."
            )
        raise SearchEngineError(
            f"Nothing was changed, because a hierarchy has at most {MAX_DEPTH} levels, and "
            f"“{term.word}” under “{parent.word}” would make more."
        )

    def _lookup(self, text: str) -> Word | None:
        searcher = self._searcher()
        query = "SELECT word_id FROM internal.spellings WHERE key = ?"
        if (word_id := searcher.snapshot.value(query, [word_key(text)])) is not None:
            return next(iter(searcher.vocabulary.by_id([word_id])), None)
        found = searcher.vocabulary.inflected(text)
        return found[0] if len(found) == 1 else None

    def _word(self, text: str) -> Word:
        if word := self._lookup(text):
            return word
        close = self._searcher().vocabulary.resembling(text, 1) if text.strip() else []
        hint = f" Did you mean “{close[0].word}”?" if close else ""
        raise SearchEngineError(f"“{text}” is not a word of this collection.{hint}")

    def _spelling(self, text: str) -> str:
        """The text if it is a known spelling, and otherwise the word that it is a form of."""
        word, query = self._word(text), "SELECT 1 FROM internal.spellings WHERE key = ?"
        is_known = self._searcher().snapshot.value(query, [word_key(text)])
        return tidy(text) if is_known else word.word
