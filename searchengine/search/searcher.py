"""Answers queries from one snapshot."""

import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from searchengine.arrays import Array
from searchengine.lexicon.predict import STORED_FROM
from searchengine.search.filters import Filter
from searchengine.search.found import Found
from searchengine.search.matching import Matcher, needs_unstored
from searchengine.search.postings import MAX_SCORED_AFRESH, Postings
from searchengine.search.reading import Term, leaves, read
from searchengine.search.results import Match, Reading, Result, Results
from searchengine.search.syntax import QueryError, as_typed
from searchengine.search.vocabulary import Vocabulary, Word
from searchengine.store.snapshot import Snapshot

_TERMS_SUGGESTED_FOR = 5


class Searcher:
    """Safe to share between threads. It follows corrections, but not later snapshots."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.postings = Postings(snapshot)
        self._vocabulary = (snapshot.corrections_version, Vocabulary(snapshot))

    @property
    def vocabulary(self) -> Vocabulary:
        if (version := self.snapshot.corrections_version) != self._vocabulary[0]:
            self._vocabulary = (version, Vocabulary(self.snapshot))
        return self._vocabulary[1]

    @property
    def has_text_model(self) -> bool:
        return self.snapshot.manifest.text_model is not None

    @property
    def could_have_text_model(self) -> bool:
        from searchengine.recipes import Settings

        settings = Settings(**self.snapshot.manifest.settings)
        return settings.allows_text_model and not settings.uses_text_model

    def search(
        self, query: str, limit: int, offset: int = 0, min_probability: float | None = None
    ) -> Results:
        if limit < 0 or offset < 0:
            raise QueryError("The limit and the offset cannot be negative.")
        tree = self.read(query)
        matcher, best, total = self._rank(tree, offset + limit, min_probability)
        rows = best.rows[offset:]
        terms = {t: None for t, negated in leaves(tree) if isinstance(t, Term) and not negated}
        explained = [list(matcher.explain(term, rows)) for term in terms]
        matches = [[match for each in explained if (match := each[n])] for n in range(len(rows))]
        reading = [self._reading(leaf, negated) for leaf, negated in leaves(tree)]
        absent = [
            term.text
            for term in terms
            if term.described and min_probability is None and not matcher.finds(term)
        ]
        return Results(
            total,
            self.describe(rows, best.probability[offset:], matches),
            reading,
            self._suggestions(query, reading) or self._respellings(query, absent),
            _notes(reading) + self._text_model_notes(reading, absent),
        )

    def rank(self, query: str, count: int, min_probability: float | None = None) -> Array:
        """The ids of the first `count` results, and nothing else about them."""
        return self.postings.image_ids[self._rank(self.read(query), count, min_probability)[1].rows]

    def count(self, word: Word) -> int:
        """How many photos a search for just this word finds."""
        return len(Matcher(self.postings, None, afresh=False).match(Term(word.word, (word,))).rows)

    def read(self, query: str) -> object:
        return read(query, self.vocabulary, self.has_text_model)

    def describe(
        self, rows: Array, probabilities: Array, matches: Sequence[list[Match]]
    ) -> list[Result]:
        image_ids = self.postings.image_ids[rows].tolist()
        if not image_ids:
            return []
        # Spelled out, the ids let DuckDB skip the row groups that hold none of them.
        listed = ", ".join(map(str, image_ids))
        query = f"SELECT image_id, path, width, height FROM images WHERE image_id IN ({listed})"
        images = {row["image_id"]: row for row in self.snapshot.rows(query)}
        return [
            Result(
                **images[image_id], probability=probability, matches=self._named(image_id, found)
            )
            for image_id, probability, found in zip(
                image_ids, probabilities.tolist(), matches, strict=True
            )
        ]

    def _named(self, image_id: int, matches: list[Match]) -> list[Match]:
        """A region that a person named is the one behind that word."""
        named = self.postings.named_regions()
        return [
            replace(match, region_id=named[image_id, match.word])
            if (image_id, match.word) in named
            else match
            for match in matches
        ]

    def _rank(
        self, tree: object, count: int, min_probability: float | None
    ) -> tuple[Matcher, Found, int]:
        """The first `count` results, and how many there are."""
        if min_probability is not None and not 0 <= min_probability <= 1:
            raise QueryError("min_probability lies between 0 and 1.")

        def rank(afresh: bool) -> tuple[Matcher, Found, int]:
            matcher = Matcher(self.postings, min_probability, afresh)
            found = matcher.match(tree)
            return matcher, found.best(count), len(found.rows)

        if min_probability == 0 and self.postings.picture_count > MAX_SCORED_AFRESH:
            # What was not stored ranks below all that was, so the first pages need none of it.
            _, best, _ = ranked = rank(afresh=False)
            if (best.probability >= STORED_FROM).all():
                return ranked
        return rank(afresh=needs_unstored(min_probability))

    def _reading(self, leaf: Term | Filter, negated: bool) -> Reading:
        if isinstance(leaf, Filter):
            return Reading(leaf.text, "filter", negated)
        if leaf.words:
            cluster = [w.word for word in leaf.words for w in self.vocabulary.cluster_of(word)]
            words = [word.word for word in leaf.words]
            return Reading(leaf.text, "keyword", negated, words, leaf.place, cluster)
        if leaf.described:
            return Reading(leaf.text, "description", negated)
        in_captions = len(self.postings.captioned(leaf.text)) > 0
        return Reading(leaf.text, "caption" if in_captions else "unknown", negated)

    def _suggestions(self, query: str, reading: list[Reading]) -> list[str]:
        """The query with its unknown terms respelled, and then without them."""
        unknown = [each.text for each in reading if each.read_as == "unknown"]
        spellings = {
            text: [as_typed(word.word) for word in self.vocabulary.resembling(text)]
            for text in unknown[:_TERMS_SUGGESTED_FOR]
        }
        suggestions = [
            _rewrite(
                query, {text: (found[n:] or found or [""])[0] for text, found in spellings.items()}
            )
            for n in range(max(map(len, spellings.values()), default=0))
        ]
        if unknown:
            suggestions.append(_rewrite(query, dict.fromkeys(unknown, "")))
        sound = [each for each in dict.fromkeys(suggestions) if self._is_sound(each)]
        if unknown and not sound:
            return [as_typed(word.word) for word in self.vocabulary.words[:3] if word.photos]
        return sound

    def _respellings(self, query: str, absent: list[str]) -> list[str]:
        """A word that the text model finds nowhere may be a slip for one of the collection's."""
        return [
            _rewrite(query, {text: as_typed(word.word)})
            for text in absent[:_TERMS_SUGGESTED_FOR]
            for word in self.vocabulary.resembling(text, 2)
            if word.word != text
        ]

    def _text_model_notes(self, reading: list[Reading], absent: list[str]) -> list[str]:
        notes = [
            f"No photo seems to show “{shorten(text, 80, placeholder='…')}”." for text in absent
        ]
        state = self.snapshot.manifest.text_model
        if state and state.estimated and any(each.read_as == "description" for each in reading):
            notes.append(
                f"The text model has read {state.read:,} of {state.read + state.estimated:,} "
                "photos; results improve as it reads the rest."
            )
        return notes

    def _is_sound(self, query: str) -> bool:
        try:
            terms = [leaf for leaf, _ in leaves(self.read(query)) if isinstance(leaf, Term)]
        except QueryError:
            return False
        return bool(terms) and all(self._reading(t, False).read_as != "unknown" for t in terms)


def _rewrite(query: str, replacements: dict[str, str]) -> str:
    for text, replacement in replacements.items():
        sign = "" if replacement else "-?"
        pattern = rf'(?<!\w){sign}(["“]?){re.escape(text)}["”]?(?!\w)'
        query = re.sub(pattern, replacement.replace("\\", r"\\"), query)
    # A term that was dropped may leave its operator with nothing on one side.
    query = re.sub(
        r"(?:^|(?<=\())\s*(?:OR|AND)\s|\s(?:OR|AND|NOT)\s*(?=$|\)|OR\s|AND\s)", " ", query
    )
    return " ".join(query.split())


def _notes(reading: list[Reading]) -> list[str]:
    notes = []
    for each in reading:
        if each.read_as == "unknown":
            notes.append(f"“{each.text}” is not a word of this collection.")
        if each.cluster:
            notes.append(
                f"The model cannot tell “{each.text}” from {', '.join(each.cluster)}, so it finds "
                "the whole cluster."
            )
    return notes
