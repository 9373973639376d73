"""Works out which images match a query, and how surely.

Each node of the query becomes a probability for every image, with NaN where it does not match.
AND is then a product and OR a maximum, and each takes about a millisecond a million images.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array
from searchengine.open_vocabulary.relevance import CUTOFF, strengths
from searchengine.search.filters import Filter
from searchengine.search.postings import SOURCES, Postings
from searchengine.search.predictions import STORED_FROM, Predictions
from searchengine.search.reading import Term
from searchengine.search.results import Match
from searchengine.search.syntax import AllOf, AnyOf, Without
from searchengine.search.vocabulary import Word

_KEYWORD_LEAD = 100
"""Added to a keyword's raw score, so that it comes before any prediction, however sure."""


class Found(NamedTuple):
    probability: Array
    score: Array
    """Breaks the ties that calibration makes."""

    @property
    def rows(self) -> Array:
        return np.flatnonzero(~np.isnan(self.probability))

    def best(self, count: int) -> tuple[Array, int]:
        """The first `count` rows, and how many match. Equals go by id, so pages never overlap."""
        rows = self.rows
        total = len(rows)
        # A float's bits sort as the float does, once the negative ones are turned round.
        bits = self.score[rows].view(np.int32)
        keys = self.probability[rows].view(np.int32).astype(np.int64) << 32
        keys += bits ^ ((bits >> 31) & 0x7FFFFFFF)
        if 0 < count < total:
            least = np.partition(keys, -count)[-count]
            kept = np.r_[np.flatnonzero(keys > least), np.flatnonzero(keys == least)][:count]
            rows, keys = rows[kept], keys[kept]
        return rows[np.argsort(-keys, kind="stable")[:count]], total


class Matcher:
    def __init__(self, postings: Postings, min_probability: float | None, afresh: bool) -> None:
        """Unless `afresh`, a probability too low to have been stored counts as 0."""
        self._postings = postings
        self._min_probability = min_probability
        self._afresh = afresh
        self._within: Array | None = None
        self._used: dict[int, Predictions] = {}
        self._terms: dict[Term, Array] = {}
        self._described: dict[Term, Array] = {}

    def match(self, query: object) -> Found:
        if self._afresh and isinstance(query, AllOf):
            filters = [self._postings.filtered(p) for p in query.parts if isinstance(p, Filter)]
            self._within = reduce(np.intersect1d, filters) if filters else None
        return self._match(query)

    def finds(self, term: Term) -> bool:
        """Whether any photo matched this term of the query, whatever the others."""
        return bool(self._terms[term].any())

    def explain(self, term: Term, rows: Array) -> Iterator[Match | None]:
        """For each row, the surest way in which it matches the term, if it does."""
        ways = [self._explain_word(word, rows) for word in term.words]
        captioned = _positions(self._postings.captioned(term.text), rows) >= 0
        if term.described:
            ways.append(self._explain_description(term, rows))
        matched = np.unpackbits(self._terms[term])[rows]
        for n in range(len(rows)):
            found = [match for way in ways if (match := way[n])]
            if captioned[n]:
                found.append(Match(term.text, 1.0, "caption", None))
            best = max(found, key=lambda m: (m.probability, m.source != "model"), default=None)
            yield best if matched[n] else None

    def _match(self, node: object) -> Found:
        match node:
            case AllOf(()):
                return self._certain(slice(None))
            case AllOf(parts):
                return reduce(_both, map(self._match, parts))
            case AnyOf(parts):
                return reduce(_either, map(self._match, parts))
            case Without(part):
                return self._certain(np.isnan(self._match(part).probability))
            case Filter():
                return self._certain(self._postings.filtered(node))
            case Term():
                found = self._match_term(node)
                self._terms[node] = np.packbits(~np.isnan(found.probability))
                return found
        raise TypeError(node)

    def _certain(self, rows: Array | slice) -> Found:
        count = len(self._postings.image_ids)
        found = Found(np.full(count, np.nan, np.float32), np.zeros(count, np.float32))
        found.probability[rows] = 1
        return found

    def _match_term(self, term: Term) -> Found:
        ways = [self._match_word(word, term.place) for word in term.words]
        if term.described:
            ways.append(self._match_description(term))
        captioned = self._postings.captioned(term.text)
        if not term.place and (len(captioned) or not ways):
            rejected = [self._postings.said(word.word_id).rejected for word in term.words]
            ways.append(self._certain(reduce(np.setdiff1d, rejected, captioned)))
        return reduce(_either, ways) if ways else self._certain(slice(0))

    def _match_description(self, term: Term) -> Found:
        margins = self._postings.described(term.text)
        strength = strengths(margins)
        cutoff = CUTOFF if self._min_probability is None else self._min_probability
        strength[strength < cutoff] = np.nan
        for word in term.words:
            strength[self._postings.said(word.word_id).rejected] = np.nan
        self._described[term] = strength
        return Found(strength, np.nan_to_num(margins))

    def _explain_description(self, term: Term, rows: Array) -> list[Match | None]:
        return [
            None if np.isnan(strength) else Match(term.text, strength, "text model", None, False)
            for strength in self._described[term][rows].tolist()
        ]

    def _match_word(self, word: Word, place: str | None) -> Found:
        postings = self._postings
        if (cutoff := self._cutoff(word)) is None:
            found = self._certain(slice(0))
        else:
            predicted = self._predictions(word)
            # The extra place, at -1, is for images without an analysis.
            size = postings.picture_count + 1
            probability = np.full(size, np.nan if cutoff else 0, np.float32)
            passes = predicted.probability >= np.float64(cutoff)
            probability[predicted.picture_id[passes]] = predicted.probability[passes]
            score = np.zeros(size, np.float32)
            score[predicted.picture_id] = predicted.score
            found = Found(probability.take(postings.pictures), score.take(postings.pictures))
        said = postings.said(word.word_id)
        found.probability[said.given] = 1
        found.score[said.given] += _KEYWORD_LEAD
        found.probability[said.rejected] = np.nan
        if place:
            placed = postings.placed(word.word_id, word.model_word_id, place)
            return _both(found, self._certain(placed))
        return found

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
        given, rejected = _positions(said.given, rows), _positions(said.rejected, rows)
        places = _positions(
            predicted.picture_id if predicted else rows[:0], postings.pictures[rows]
        )
        cutoff = self._cutoff(word) or 0.0
        matches: list[Match | None] = []
        for n, (image_id, at) in enumerate(
            zip(postings.image_ids[rows].tolist(), places, strict=True)
        ):
            probability, region_id = -1.0, None
            if predicted and at >= 0:
                probability = float(predicted.probability[at])
                region_id = image_id * 1000 + int(predicted.region[at])
            if given[n] >= 0:
                matches.append(Match(word.word, 1.0, SOURCES[said.sources[given[n]]], region_id))
            elif rejected[n] < 0 and probability >= cutoff:
                matches.append(Match(word.word, probability, "model", region_id, not word.proposed))
            else:
                matches.append(None)
        return matches


def needs_unstored(min_probability: float | None) -> bool:
    return min_probability is not None and min_probability < STORED_FROM


def _both(first: Found, second: Found) -> Found:
    return Found(first.probability * second.probability, first.score + second.score)


def _either(first: Found, second: Found) -> Found:
    probability = np.fmax(first.probability, second.probability)
    scores = [
        np.where(f.probability == probability, f.score, -_KEYWORD_LEAD) for f in (first, second)
    ]
    return Found(probability, np.maximum(*scores))


def _positions(rising: Array, wanted: Array) -> Array:
    """Where each wanted value stands, or -1."""
    if not len(rising):
        return np.full(len(wanted), -1)
    at = np.searchsorted(rising, wanted.astype(rising.dtype)).clip(max=len(rising) - 1)
    return np.where(rising[at] == wanted, at, -1)
