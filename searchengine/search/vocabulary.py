"""Finds the collection's words from what people type.

A `Vocabulary` is made anew after each correction, so it reads only the words that it is asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from searchengine.resources import sql
from searchengine.search.caching import remembered
from searchengine.store.database import listed
from searchengine.store.snapshot import Snapshot
from searchengine.text.inflection import fold, singulars, without_full_stop
from searchengine.text.spelling import close_spellings
from searchengine.text.words import UNSPACED, word_key


@dataclass(frozen=True)
class Word:
    word_id: int
    word: str
    kind: str
    photos: int
    wanted: bool
    """People allow the model to predict it."""
    predicted: bool
    model_word_id: int | None
    cutoff: float | None
    calibrated: bool
    proposed: bool
    """By the text model; people have not yet said enough of it to calibrate on."""
    proposals: int
    in_doubt: bool = False
    """Its kind is a guess."""
    shown: bool = True
    """False for a word of captions that cannot be seen: it is searched, and never offered."""
    controlled: bool = False
    """A term of the thesaurus, which no photo need have."""
    broad: bool = False
    """It has narrower words."""
    merged_since_training: bool = False
    """The model still scores several of its spellings."""

    @property
    def is_searchable(self) -> bool:
        return bool(self.photos or self.predicted or self.controlled or self.broad)


_COLUMNS = ", ".join(each.name for each in fields(Word))


class _Names:
    """All that people may type for a word. It lasts until the thesaurus changes."""

    def __init__(self, snapshot: Snapshot, digest: int | None) -> None:
        self.digest = digest
        self.exact: defaultdict[str, list[int]] = defaultdict(list)
        self.singular: defaultdict[str, list[int]] = defaultdict(list)
        found = snapshot.columns("SELECT name, word_id, exact FROM internal.names")
        for name, word_id, is_exact in zip(*(c.tolist() for c in found.values()), strict=True):
            (self.exact if is_exact else self.singular)[name].append(word_id)
        self.lines = "\n".join(["", *self.exact, *self.singular, ""])
        self.longest = max((name.count(" ") + 1 for name in self.exact), default=1)

    def any_form(self, name: str) -> list[int]:
        return self.exact.get(name, []) + self.singular.get(name, [])

    def around(self, part: str) -> list[str]:
        """The names that have this as whole words; in a script without spaces, anywhere."""
        lines, found, is_unspaced = self.lines, [], bool(UNSPACED.search(part))
        for match in re.finditer(re.escape(part), lines):
            start, end = match.span()
            if is_unspaced or not (lines[start - 1].isalnum() or lines[end].isalnum()):
                found.append(lines[lines.rfind("\n", 0, start) + 1 : lines.find("\n", end)])
        return found


_names_of: WeakKeyDictionary[Snapshot, _Names] = WeakKeyDictionary()


class Vocabulary:
    def __init__(self, snapshot: Snapshot) -> None:
        self.language: str = snapshot.manifest.settings.language
        self._snapshot = snapshot
        self._read: dict[int, Word | None] = {}
        self._expanded: dict[int, list[Word]] = {}
        self.containing = remembered(self._containing, 256)

    @cached_property
    def words(self) -> list[Word]:
        """All of them, commonest first."""
        return self._select("true ORDER BY greatest(photos, proposals) DESC, word_id")

    @property
    def longest_phrase(self) -> int:
        return self._names.longest

    def by_id(self, word_ids: Iterable[int]) -> list[Word]:
        """Those that a search can find, commonest first."""
        wanted = dict.fromkeys(word_ids)
        if missing := [n for n in wanted if n not in self._read]:
            found = self._select(f"word_id IN ({listed(missing)})")
            self._read |= dict.fromkeys(missing) | {word.word_id: word for word in found}
        words = [word for n in wanted if (word := self._read[n]) and word.is_searchable]
        return sorted(words, key=lambda word: -max(word.photos, word.proposals))

    def exactly(self, text: str) -> list[Word]:
        """The words with this spelling, now or before a merge, whatever its case and accents."""
        return self.by_id(self._names.exact.get(fold(without_full_stop(text)), []))

    def inflected(self, text: str) -> list[Word]:
        """The word itself, or else its singular or plural. Names are not inflected."""
        exact = self.exactly(text)
        if any(word.kind == "thing" for word in exact):
            return exact
        others = self.by_id(n for name in self._forms(text) for n in self._names.any_form(name))
        return exact + [word for word in others if word.kind == "thing"]

    def _containing(self, text: str) -> list[Word]:
        """The other words with photos that have this one inside: "Canada Goose" for "geese"."""
        forms = [form for form in self._forms(text) if form]
        names = {name for form in forms for name in self._names.around(form)}.difference(forms)
        itself = {n for form in forms for n in self._names.exact.get(form, [])}
        inside = {n for name in names for n in self._names.any_form(name)} - itself
        return [word for word in self.by_id(sorted(inside)) if word.photos]

    def expand(self, word: Word) -> list[Word]:
        """The word, then all else whose stored predictions a search for it takes in: narrower
        words, and spellings that were merged since training, which have their word's `word_id`."""
        if not (word.broad or word.merged_since_training):
            return [word]
        if word.word_id not in self._expanded:
            rows = self._snapshot.rows(sql("store/predicted_under"), {"word_id": word.word_id})
            owners = {each.word_id: each for each in self.by_id(row["word_id"] for row in rows)}
            self._expanded[word.word_id] = [
                replace(owners[row["word_id"]], **row) for row in rows if row["word_id"] in owners
            ]
        return [word, *self._expanded[word.word_id]]

    def starting_with(self, text: str, limit: int | None = None) -> list[Word]:
        """Commonest first; words that begin so come before those with a later part that does."""
        query = sql("store/completions").format(columns=_COLUMNS)
        rows = self._snapshot.rows(query, {"start": fold(text), "limit": limit})
        words = [Word(**row) for row in rows]
        self._read |= {word.word_id: word for word in words}
        return words

    def resembling(self, text: str, count: int = 3) -> list[Word]:
        """Those that it may be a slip for, or the start of."""
        close = close_spellings(fold(text), self._names.exact.keys())
        found = [word for name in close for word in self.by_id(self._names.exact[name])]
        return list(dict.fromkeys(found + self.starting_with(text, count)))[:count]

    def cluster_of(self, word: Word) -> list[Word]:
        """The other words that the model cannot tell from this one."""
        shared = self._clusters.get(word.model_word_id, [])
        return [each for each in shared if each.word_id != word.word_id]

    @cached_property
    def _clusters(self) -> dict[int | None, list[Word]]:
        clusters = defaultdict(list)
        members = "SELECT model_word_id FROM internal.words WHERE model_word_id <> trained_id"
        for word in self._select(f"model_word_id IN ({members}) ORDER BY photos DESC, word_id"):
            clusters[word.model_word_id].append(word)
        return clusters

    @cached_property
    def _names(self) -> _Names:
        snapshot = self._snapshot
        digest = snapshot.value("SELECT bit_xor(hash(name, word_id)) FROM internal.names")
        names = _names_of.get(snapshot)
        if names is None or names.digest != digest:
            names = _names_of[snapshot] = _Names(snapshot, digest)
        return names

    def _forms(self, text: str) -> list[str]:
        key = without_full_stop(word_key(text))
        return [fold(form) for form in (key, *singulars(key, self.language))]

    def _select(self, condition: str) -> list[Word]:
        rows = self._snapshot.rows(f"SELECT {_COLUMNS} FROM internal.words WHERE {condition}")
        return [Word(**row) for row in rows]
