"""Works out which images match a query, how surely, and why."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from searchengine import ids
from searchengine.arrays import Array
from searchengine.lexicon.predict import STORED_FROM, Predictions
from searchengine.lexicon.relevance import CUTOFF, strengths
from searchengine.search.filters import Filter
from searchengine.search.found import NOTHING, Found, positions
from searchengine.search.postings import SOURCES, Postings
from searchengine.search.reading import Term
from searchengine.search.results import Match
from searchengine.search.syntax import AllOf, AnyOf, Without
from searchengine.search.vocabulary import Word

_KEYWORD_LEAD = 100
"""Added to a keyword's raw score, so that it comes before any prediction, however sure."""


class Matcher:
    def __init__(self, postings: Postings, min_probability: float | None, afresh: bool) -> None:
        """Unless `afresh`, a probability too low to have been stored counts as 0."""
        self._postings = postings
        self._min_probability = min_probability
        self._afresh = afresh
        self._within: Array | None = None
        self._used: dict[int, Predictions] = {}
        self._terms: dict[Term, Array] = {}
        self._described: dict[Term, Found] = {}

    def match(self, query: object) -> Found:
        if self._afresh and isinstance(query, AllOf):
            filters = [self._postings.filtered(p) for p in query.parts if isinstance(p, Filter)]
            self._within = reduce(np.intersect1d, filters) if filters else None
        return self._match(query)

    def finds(self, term: Term) -> bool:
        """Whether any photo matched this term of the query, whatever the others."""
        return len(self._terms[term]) > 0

    def explain(self, term: Term, rows: Array) -> Iterator[Match | None]:
        """For each row, the surest way in which it matches the term, if it does."""
        ways = [self._explain_word(word, rows) for word in term.words]
        captioned = positions(self._postings.captioned(term.text), rows) >= 0
        if term.described:
            ways.append(self._explain_description(term, rows))
        matched = positions(self._terms[term], rows) >= 0
        for n in range(len(rows)):
            found = [match for way in ways if (match := way[n])]
            if captioned[n]:
                found.append(Match(term.text, 1.0, "caption", None))
            best = max(found, key=lambda m: (m.probability, m.source != "model"), default=None)
            yield best if matched[n] else None

    def _match(self, node: object) -> Found:
        match node:
            case AllOf(parts):
                wanted = [self._match(part) for part in parts if not isinstance(part, Without)]
                found = reduce(Found.both, wanted) if wanted else Found.alike(self._postings.rows)
                unwanted = [self._match(p.part).rows for p in parts if isinstance(p, Without)]
                return reduce(Found.without, unwanted, found)
            case AnyOf(parts):
                return reduce(Found.either, map(self._match, parts))
            case Without():
                return self._match(AllOf((node,)))
            case Filter():
                return Found.alike(self._postings.filtered(node))
            case Term():
                found = self._match_term(node)
                self._terms[node] = found.rows
                return found
        raise TypeError(node)

    def _match_term(self, term: Term) -> Found:
        postings = self._postings
        ways = [self._match_word(word, term.place) for word in term.words]
        rejected = [postings.said(word.word_id).rejected for word in term.words]
        if term.described:
            self._described[term] = reduce(Found.without, rejected, self._match_description(term))
            ways.append(self._described[term])
        if not term.place and len(captioned := postings.captioned(term.text)):
            ways.append(reduce(Found.without, rejected, Found.alike(captioned)))
        return reduce(Found.either, ways) if ways else NOTHING

    def _match_description(self, term: Term) -> Found:
        margins = self._postings.described(term.text)
        found = Found(self._postings.rows, strengths(margins), margins)
        cutoff = CUTOFF if self._min_probability is None else self._min_probability
        return found.take(found.probability >= cutoff)

    def _explain_description(self, term: Term, rows: Array) -> list[Match | None]:
        found = self._described[term]
        return [
            None
            if at < 0
            else Match(term.text, float(found.probability[at]), "text model", None, False)
            for at in positions(found.rows, rows)
        ]

    def _match_word(self, word: Word, place: str | None) -> Found:
        postings = self._postings
        said = postings.said(word.word_id)
        found = Found.alike(said.given, score=_KEYWORD_LEAD)
        if (cutoff := self._cutoff(word)) is not None:
            predicted = self._predictions(word)
            rows, at = postings.rows_showing(predicted.picture_id)
            scored = Found(rows, predicted.probability[at], predicted.score[at])
            # The model's score also puts people's keywords in order.
            agreed = Found(rows, np.ones(len(rows), np.float32), scored.score).both(found)
            found = found.without(agreed.rows).either(agreed)
            found = found.either(scored.take(scored.probability >= np.float64(cutoff)))
            if cutoff == 0:
                found = found.either(Found.alike(postings.rows, 0, -_KEYWORD_LEAD))
        if place:
            found = found.both(Found.alike(postings.placed(word, place)))
        return found.without(said.rejected)

    def _cutoff(self, word: Word) -> float | None:
        """None where the model has no say. Only 0 asks it about a word that it cannot see."""
        scored = word.wanted and word.model_word_id is not None
        if not (word.predicted or (scored and self._min_probability == 0)):
            return None
        return word.cutoff if self._min_probability is None else self._min_probability

    def _predictions(self, word: Word) -> Predictions:
        assert word.model_word_id is not None
        self._used[word.word_id] = (
            self._postings.scored_afresh(word.model_word_id, self._within)
            if self._afresh
            else self._postings.stored(word.model_word_id)
        )
        return self._used[word.word_id]

    def _explain_word(self, word: Word, rows: Array) -> list[Match | None]:
        postings = self._postings
        said, predicted = postings.said(word.word_id), self._used.get(word.word_id)
        given, rejected = positions(said.given, rows), positions(said.rejected, rows)
        places = positions(predicted.picture_id if predicted else rows[:0], postings.pictures[rows])
        cutoff = self._cutoff(word) or 0.0
        matches: list[Match | None] = []
        for n, (image_id, at) in enumerate(
            zip(postings.image_ids[rows].tolist(), places, strict=True)
        ):
            probability, region_id = -1.0, None
            if predicted and at >= 0:
                probability = float(predicted.probability[at])
                region_id = ids.region_id(image_id, int(predicted.region[at]))
            if given[n] >= 0:
                matches.append(Match(word.word, 1.0, SOURCES[said.sources[given[n]]], region_id))
            elif rejected[n] < 0 and probability >= cutoff:
                matches.append(Match(word.word, probability, "model", region_id, word.calibrated))
            else:
                matches.append(None)
        return matches


def needs_unstored(min_probability: float | None) -> bool:
    return min_probability is not None and min_probability < STORED_FROM
