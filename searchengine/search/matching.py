"""Works out which images match a query, how surely, and why."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np

from searchengine.arrays import Array
from searchengine.search import evidence
from searchengine.search.evidence import Confidence, Evidence
from searchengine.search.filters import Filter
from searchengine.search.found import Found, positions
from searchengine.search.postings import Postings
from searchengine.search.results import Match
from searchengine.search.syntax import AllOf, AnyOf, Without
from searchengine.search.terms import OrNamed, Term, is_code, leaves
from searchengine.search.vocabulary import Vocabulary


class Matcher:
    """One query's matches, and the evidence for them."""

    def __init__(
        self, postings: Postings, vocabulary: Vocabulary, query: object, confidence: Confidence
    ) -> None:
        self._postings, self._vocabulary = postings, vocabulary
        terms = [leaf for leaf, _ in leaves(query) if isinstance(leaf, Term)]
        is_costly = confidence.afresh or any(term.described and term.place for term in terms)
        if is_costly and isinstance(query, AllOf):
            filters = [postings.filtered(p) for p in query.parts if isinstance(p, Filter)]
            within = (
                reduce(partial(np.intersect1d, assume_unique=True), filters) if filters else None
            )
            confidence = confidence._replace(within=within)
        self._confidence = confidence
        self._is_alone = len(terms) == 1
        self._evidence: dict[Term, tuple[list[Evidence], Array]] = {}
        self.found = self._match(query, negated=False)

    def finds(self, term: Term) -> bool:
        """Whether any photo matched this term of the query, whatever the others."""
        return len(self._evidence[term][1]) > 0

    def explain(self, term: Term, rows: Array) -> list[Match | None]:
        """For each row, the surest way in which it matches the term, if it does."""
        ways, matched = self._evidence[term]
        wanted = np.zeros(len(self._postings.rows), bool)
        wanted[rows[positions(matched, rows) >= 0]] = True
        best: dict[int, tuple[int, Match]] = {}
        for way in ways:
            if not len(at := np.flatnonzero(wanted[way.found.rows])):
                continue
            found = way.found.take(at)
            # A way that needs no explaining, such as a date, gives no matches.
            explained = zip(found.rows.tolist(), found.merits(), way.explain(at), strict=False)
            for row, merit, match in explained:
                if row not in best or merit > best[row][0]:
                    best[row] = merit, match
        return [best[row][1] if row in best else None for row in rows.tolist()]

    def _match(self, node: object, negated: bool) -> Found:
        postings = self._postings
        match node:
            case AllOf(parts):
                kept = [p for p in parts if not (isinstance(p, Term) and p.dropped)]
                wanted = [self._match(p, negated) for p in kept if not isinstance(p, Without)]
                found = reduce(Found.both, wanted) if wanted else Found.alike(postings.rows)
                unwanted = [
                    self._match(p.part, not negated) for p in kept if isinstance(p, Without)
                ]
                return reduce(Found.without, (each.rows for each in unwanted), found)
            case AnyOf(parts):
                return Found.any_of([self._match(part, negated) for part in parts])
            case Without():
                return self._match(AllOf((node,)), negated)
            case OrNamed(part, text):
                written = postings.text.anywhere(text, False)
                named = evidence.in_record(postings, Term(text), written.take(written.whole))
                return self._match(part, negated).either(named.found)
            case Filter():
                return Found.alike(postings.filtered(node))
            case Term():
                # What is left out goes by its own cut-off, so that a higher confidence never
                # lets more in.
                ways, found = self._match_term(node, Confidence() if negated else self._confidence)
                if not negated:
                    self._evidence[node] = ways, found.rows
                return found
        raise TypeError(node)

    def _match_term(self, term: Term, confidence: Confidence) -> tuple[list[Evidence], Found]:
        postings, vocabulary = self._postings, self._vocabulary
        stated, guessed = self._stated(term), []
        for word in term.words:
            agreed, others = evidence.predicted(postings, vocabulary, word, confidence)
            stated += agreed
            guessed += others
        description = " ".join(word for word in term.text.split() if not is_code(word))
        if term.described and term.guessed is not False:
            least = confidence.min_probability
            guessed.append(evidence.described(postings, term, description, least))
        ways = {None: stated + guessed, True: guessed, False: stated}[term.guessed]
        found = Found.any_of([way.found for way in ways])
        if term.guessed:
            found = reduce(Found.without, (way.found.rows for way in stated), found)
        for word in term.words:
            found = found.without(postings.labels(word.word_id, word.broad).rejected)
        if term.place:
            found = found.both(Found.alike(self._placed(term, term.place, description, found.rows)))
        return ways, found

    def _stated(self, term: Term) -> list[Evidence]:
        ways = evidence.stated(self._postings, self._vocabulary, term, self._is_alone)
        if not term.parts or term.place:
            return ways
        each = [self._match_term(replace(p, guessed=False), Confidence())[1] for p in term.parts]
        match = Match(term.text, 1.0, "record", None)
        return [*ways, Evidence(reduce(Found.both, each), lambda at: [match] * len(at))]

    def _placed(self, term: Term, place: str, description: str, rows: Array) -> Array:
        vocabulary = self._vocabulary
        words = [each for word in term.words for each in vocabulary.expand(word)]
        words += [other for word in words for other in vocabulary.cluster_of(word)]
        placed = self._postings.placed([word.word_id for word in words], place)
        if not term.described:
            return placed
        if (within := self._confidence.within) is not None:
            rows = np.intersect1d(rows, within, assume_unique=True)
        return np.union1d(placed, self._postings.described_at(description, rows, place))
