"""Answers queries from one snapshot."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from searchengine.arrays import Array
from searchengine.lexicon.predict import STORED_FROM
from searchengine.search import advice
from searchengine.search.evidence import Confidence
from searchengine.search.found import Found
from searchengine.search.matching import Matcher
from searchengine.search.postings import MAX_SCORED_AFRESH, Postings
from searchengine.search.public import public_image_ids
from searchengine.search.reading import Reader
from searchengine.search.restricted import RestrictedSnapshot
from searchengine.search.results import Match, Reading, Result, Results, Sort
from searchengine.search.syntax import QueryError
from searchengine.search.terms import Term, alternatives, leaves, wanted_terms
from searchengine.search.vocabulary import Vocabulary, Word
from searchengine.store.snapshot import Snapshot

MAX_CLOSEST = 200
_SCORED_AT_ONCE = 2000
"""For the closest photos, which nobody asked to wait for: about a second's work."""


class Searcher:
    """Safe to share between threads. It follows corrections, but not later snapshots."""

    def __init__(self, snapshot: Snapshot, guesses: bool = True) -> None:
        self.snapshot = snapshot
        self.postings = Postings(snapshot)
        self._guesses = guesses
        self._vocabulary = (snapshot.corrections_version, Vocabulary(snapshot))
        self._restricting = threading.Lock()
        self._restricted: dict[tuple[str, bool], Searcher] = {}

    @property
    def vocabulary(self) -> Vocabulary:
        if (version := self.snapshot.corrections_version) != self._vocabulary[0]:
            self._vocabulary = (version, Vocabulary(self.snapshot))
        return self._vocabulary[1]

    @property
    def has_text_model(self) -> bool:
        return self._guesses and self.snapshot.manifest.text_model is not None

    @property
    def could_have_text_model(self) -> bool:
        settings = self.snapshot.manifest.settings
        return settings.allows_text_model and not settings.uses_text_model

    def search(
        self,
        query: str,
        limit: int,
        offset: int = 0,
        min_probability: float | None = None,
        sort: Sort = "relevance",
    ) -> Results:
        if limit < 0 or offset < 0:
            raise QueryError("The limit and the offset cannot be negative.")
        tree, vocabulary = self.read(query), self.vocabulary
        matcher, best = self._rank(tree, offset + limit, min_probability, sort)
        rows, terms = best.rows[offset:], wanted_terms(tree)
        explained = [matcher.explain(term, rows) for term in terms]
        matches = [[match for each in explained if (match := each[n])] for n in range(len(rows))]
        reading = self._reading(tree)
        absent = [
            term.text
            for term in terms
            if term.described and min_probability is None and not matcher.finds(term)
        ]
        return Results(
            len(matcher.found.rows),
            self.describe(rows, best.probability[offset:], matches),
            reading,
            list(
                filter(
                    self._is_worth_trying, advice.respellings(query, reading, absent, vocabulary)
                )
            ),
            advice.notes(reading, absent, self.snapshot.manifest if self._guesses else None),
        )

    def closest(
        self, query: str, limit: int, offset: int = 0, min_probability: float | None = None
    ) -> Results:
        """The photos that come nearest to matching and do not. They have no `matches`."""
        tree = self.read(query)
        confidence = Confidence(0, afresh=self.postings.picture_count <= _SCORED_AT_ONCE)
        near = Matcher(self.postings, self.vocabulary, tree, confidence).found
        # Where a probability was too low to be stored, the query's other terms still tell.
        near = near.take((near.probability > 0) | (near.score > near.score.min(initial=np.inf)))
        near = near.without(self.matching(tree, min_probability))
        best = near.best(MAX_CLOSEST)
        rows, probabilities, _ = best.take(np.arange(len(best.rows))[offset : offset + limit])
        results = self.describe(rows, probabilities, [[] for _ in rows])
        return Results(len(best.rows), results, self._reading(tree))

    def image_ids(
        self, query: str, min_probability: float | None = None, sort: Sort = "relevance"
    ) -> list[int]:
        """Those of all the results, in order."""
        return list(self.rank(query, len(self.postings.rows), min_probability, sort).tolist())

    def rank(
        self, query: str, count: int, min_probability: float | None = None, sort: Sort = "relevance"
    ) -> Array:
        """The ids of the first `count` results, and nothing else about them."""
        _, best = self._rank(self.read(query), count, min_probability, sort)
        return self.postings.image_ids[best.rows]

    def total(self, query: str, min_probability: float | None = None) -> int:
        """How many photos the query finds."""
        return len(self.matching(self.read(query), min_probability))

    def count(self, word: Word) -> int:
        """How many photos a search for just this word, in quotes, finds."""
        return len(self.matching(Term(word.word, (word,), quoted=True)))

    def matching(self, tree: object, min_probability: float | None = None) -> Array:
        """The rising rows of all the results of a query that has been read."""
        return self._rank(tree, 0, min_probability, "relevance")[0].found.rows

    def sees(self, image_id: int) -> bool:
        return self.postings.has(image_id)

    def restricted_to(self, query: str, guesses: bool = True) -> "Searcher":
        """A searcher whose snapshot holds only the photos that the query finds, without their
        private fields and folders. Ask again for each request: it costs nothing until a correction.

        Without `guesses` it finds only what people wrote. Raises `QueryError` if the query has
        stopped making sense.
        """
        with self._restricting:
            version, kept = (
                self.snapshot.corrections_version,
                self._restricted.get((query, guesses)),
            )
            if kept and kept.snapshot.corrections_version == version:
                return kept
            image_ids = public_image_ids(self.postings, self.vocabulary, query)
            if not kept or not np.array_equal(kept.postings.image_ids, image_ids):
                kept = Searcher(RestrictedSnapshot(self.snapshot, image_ids, guesses), guesses)
            assert isinstance(kept.snapshot, RestrictedSnapshot)
            kept.snapshot.count_words(version)
            self._restricted[query, guesses] = kept
            return kept

    def read(self, query: str) -> object:
        return Reader(self.vocabulary, self.postings.text, self.has_text_model).read(query)

    def describe(
        self, rows: Array, probabilities: Array, matches: Sequence[list[Match]]
    ) -> list[Result]:
        image_ids = self.postings.image_ids[rows].tolist()
        if not image_ids:
            return []
        query = "FROM catalog.summaries WHERE image_id IN ?"
        images = {row["image_id"]: row for row in self.snapshot.rows(query, [image_ids])}
        return [
            Result(
                **images[image_id], probability=probability, matches=self._named(image_id, found)
            )
            for image_id, probability, found in zip(
                image_ids, probabilities.tolist(), matches, strict=True
            )
        ]

    def _reading(self, tree: object) -> list[Reading]:
        vocabulary, text = self.vocabulary, self.postings.text
        later = set(map(id, alternatives(tree)))
        return [
            replace(advice.reading_of(leaf, negated, vocabulary, text), after_or=id(leaf) in later)
            for leaf, negated in leaves(tree)
        ]

    def _named(self, image_id: int, matches: list[Match]) -> list[Match]:
        """A region that a person named is the one behind that word, and behind no other."""
        if not (names := self.postings.region_names()):
            return matches
        regions = self.postings.named_regions()
        return [
            replace(match, region_id=regions.get((image_id, match.word)))
            if (image_id, match.word) in regions or (match.word and match.region_id in names)
            else match
            for match in matches
        ]

    def _rank(
        self, tree: object, count: int, min_probability: float | None, sort: Sort
    ) -> tuple[Matcher, Found]:
        """All the matches, and the first `count` of them."""
        if min_probability is not None and not 0 <= min_probability <= 1:
            raise QueryError("min_probability lies between 0 and 1.")
        if sort not in get_args(Sort):
            raise QueryError(f"Results are sorted by {', '.join(get_args(Sort))}; not by {sort}.")

        def rank(afresh: bool) -> tuple[Matcher, Found]:
            confidence = Confidence(min_probability, afresh)
            matcher = Matcher(self.postings, self.vocabulary, tree, confidence)
            if sort == "relevance":
                return matcher, matcher.found.best(count)
            return matcher, matcher.found.in_order(self.postings.ranks(f"by_{sort}"), count)

        if min_probability == 0 and self.postings.picture_count > MAX_SCORED_AFRESH:
            # What was not stored ranks below all that was, so the first pages need none of it.
            _, best = ranked = rank(afresh=False)
            if sort != "relevance" or (best.probability >= STORED_FROM).all():
                return ranked
        return rank(afresh=min_probability is not None and min_probability < STORED_FROM)

    def _is_worth_trying(self, query: str) -> bool:
        """It asks for something, has nothing unknown, and finds photos."""
        try:
            tree = self.read(query)
        except QueryError:
            return False
        read = self._reading(tree)
        asks = any(not each.negated and not each.text.startswith("is:") for each in read)
        return asks and all(e.read_as != "unknown" for e in read) and len(self.matching(tree)) > 0
