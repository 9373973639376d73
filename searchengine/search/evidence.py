"""The ways in which a photo can match one term: by a keyword, by its record, or by a guess."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from searchengine import ids
from searchengine.arrays import Array
from searchengine.search.found import Found, positions
from searchengine.search.fulltext import Occurrences, TextField
from searchengine.search.postings import SOURCES, Guesses, Postings
from searchengine.search.results import Match
from searchengine.search.terms import Term
from searchengine.search.vocabulary import Vocabulary, Word

# What people wrote has probability 1, and these scores order it, ahead of any raw score of a model.
NAMED = 100_000
"""The term is the photo's whole identifier, file name or title."""
_AGREED, _KEYWORD, _INSIDE_KEYWORD, _PROSE, _FIELD = 400, 300, 200, 150, 100
_UNSCORED = -100


class Evidence(NamedTuple):
    found: Found
    """Its rows may come in any order, and repeat."""
    explain: Callable[[Array], list[Match]]
    """For some places in `found`."""


class Confidence(NamedTuple):
    """How sure a model must be."""

    min_probability: float | None = None
    """None leaves each word its own cut-off."""
    afresh: bool = False
    """Otherwise a probability too low to have been stored counts as 0."""
    within: Array | None = None
    """The rows that pass the query's filters, and alone are worth costly work."""


def stated(postings: Postings, vocabulary: Vocabulary, term: Term, alone: bool) -> list[Evidence]:
    """What people wrote. `alone` says that the term is all that was asked for."""
    ways = [_given(postings, word) for word in term.words]
    if term.words_only or term.place:
        return ways
    if not (term.quoted and term.words) and (inside := vocabulary.containing(term.text)):
        ways.append(_inside_keywords(postings, inside))
    found = postings.text.anywhere(term.text, not term.quoted)
    if term.period:
        ways.append(Evidence(Found.alike(postings.filtered(term.period), 1, _PROSE), lambda _: []))
        if not alone:
            # Beside other words a year is a date, and not a part of a dated photo's number.
            is_prose = postings.text.having(found, lambda field: field.is_prose)
            found = found.take(is_prose | (positions(postings.undated(), found.rows) >= 0))
    return [*ways, in_record(postings, term, found)]


def in_record(postings: Postings, term: Term, found: Occurrences) -> Evidence:
    text = postings.text
    scores = np.where(text.having(found, lambda field: field.is_prose), _PROSE, _FIELD)
    if not term.words:
        scores += NAMED * (found.whole & text.having(found, lambda f: f.is_number or f.is_prose))

    def match(field: TextField) -> Match:
        source = "caption" if field.role == "caption" else "record"
        return Match(term.text, 1.0, source, None, field=field.name)

    return Evidence(
        Found.alike(found.rows)._replace(score=scores.astype(np.float32)),
        lambda at: [match(text.fields[n]) for n in found.field_ids[at].tolist()],
    )


def predicted(
    postings: Postings, vocabulary: Vocabulary, word: Word, confidence: Confidence
) -> tuple[list[Evidence], list[Evidence]]:
    """The guesses that people agree with, which order their keywords and give them regions; and
    the others that are sure enough. A photo that is done has all its words, and gets no guess."""
    least = confidence.min_probability
    scored = [each for each in vocabulary.expand(word) if _is_scored(each, least)]
    if not scored:
        return [], []
    guesses = _guesses(postings, vocabulary, scored, confidence)
    words, labels = (
        {each.word_id: each for each in scored},
        postings.labels(word.word_id, word.broad),
    )
    is_given = np.isin(guesses.rows, labels.given, kind="table")
    is_sure = guesses.found if least is None else guesses.probability >= np.float64(least)
    is_open = np.isin(guesses.rows, postings.done(), invert=True, kind="table")
    agreed, sure = guesses.take(is_given), guesses.take(is_sure & ~is_given & is_open)

    def regions(some: Guesses) -> list[int]:
        return list(ids.region_id(postings.image_ids[some.rows], some.region).tolist())

    def explain_agreed(at: Array) -> list[Match]:
        sources = labels.sources[positions(labels.given, agreed.rows[at])]
        pairs = zip(sources.tolist(), regions(agreed.take(at)), strict=True)
        return [Match(word.word, 1.0, SOURCES[source], region) for source, region in pairs]

    def explain_sure(at: Array) -> list[Match]:
        some = sure.take(at)
        columns = some.word_id.tolist(), some.probability.tolist(), some.found.tolist()
        return [
            Match(words[n].word, probability, "model", region, words[n].calibrated, passes)
            for n, probability, passes, region in zip(*columns, regions(some), strict=True)
        ]

    ordered = Found.alike(agreed.rows)._replace(score=agreed.score + np.float32(_AGREED))
    ways = [Evidence(Found(sure.rows, sure.probability, sure.score), explain_sure)]
    if least == 0:
        ways.append(Evidence(Found.alike(postings.rows, 0, _UNSCORED), lambda _: []))
    return [Evidence(ordered, explain_agreed)], ways


def described(postings: Postings, term: Term, text: str, least: float | None) -> Evidence:
    """The text model's guesses. `text` is what it is asked."""
    from searchengine.search.descriptions import CALIBRATED, CUTOFF

    by_picture = np.append(postings.describer.probabilities(text), np.float32(0))
    everywhere = by_picture[postings.pictures]
    rows = np.flatnonzero(everywhere >= (CUTOFF if least is None else np.float64(least)))
    if term.words:
        rows = np.setdiff1d(rows, postings.done(), assume_unique=True)
    probability = everywhere[rows]

    def explain(at: Array) -> list[Match]:
        pairs = zip(probability[at].tolist(), _best_regions(postings, text, rows[at]), strict=True)
        return [
            Match(term.text, each, "text model", region, CALIBRATED, each >= CUTOFF)
            for each, region in pairs
        ]

    return Evidence(Found(rows, probability, probability), explain)


def _best_regions(postings: Postings, text: str, rows: Array) -> Iterator[int | None]:
    pictures = postings.pictures[rows]
    shown_in, regions = postings.describer.regions(text, postings.pictures_of(rows))
    best = dict(zip(shown_in[::-1].tolist(), regions[::-1].tolist(), strict=True))
    for image_id, picture in zip(postings.image_ids[rows].tolist(), pictures.tolist(), strict=True):
        yield ids.region_id(image_id, best[picture]) if picture in best else None


def _given(postings: Postings, word: Word) -> Evidence:
    labels = postings.labels(word.word_id, word.broad)
    return Evidence(
        Found.alike(labels.given, 1, _KEYWORD),
        lambda at: [Match(word.word, 1.0, SOURCES[n], None) for n in labels.sources[at].tolist()],
    )


def _inside_keywords(postings: Postings, words: list[Word]) -> Evidence:
    """Only where people gave them: a guess of "hot dog" is no guess of a dog."""
    spelled = {word.word_id: word.word for word in words}
    found = postings.keyworded(list(spelled))

    def explain(at: Array) -> list[Match]:
        pairs = zip(found["word_id"][at].tolist(), found["source"][at].tolist(), strict=True)
        return [Match(spelled[word_id], 1.0, SOURCES[source], None) for word_id, source in pairs]

    return Evidence(Found.alike(found["rows"], 1, _INSIDE_KEYWORD), explain)


def _is_scored(word: Word, min_probability: float | None) -> bool:
    """Only 0 asks the model about a word that it cannot see."""
    is_trained = word.wanted and word.model_word_id is not None
    return word.predicted or (is_trained and min_probability == 0)


def _guesses(
    postings: Postings, vocabulary: Vocabulary, words: list[Word], confidence: Confidence
) -> Guesses:
    stored = stored_guesses(postings, vocabulary, words, confidence.min_probability is None)
    if not confidence.afresh:
        return stored
    # Those that are stored are exact, and say whether they pass.
    parts = [stored]
    for word in words:
        assert word.model_word_id is not None
        fresh = postings.scored_afresh(word.model_word_id, confidence.within)
        rows, at = postings.rows_showing(fresh.picture_id)
        columns = fresh.probability[at], fresh.score[at], fresh.region[at], np.zeros(len(at), bool)
        guesses = Guesses(rows, np.full(len(at), word.word_id), *columns)
        is_new = np.isin(rows, stored.rows[stored.word_id == word.word_id], invert=True)
        parts.append(postings.unrejected(guesses.take(is_new)))
    return Guesses(*map(np.concatenate, zip(*parts, strict=True)))


def stored_guesses(
    postings: Postings, vocabulary: Vocabulary, words: list[Word], found_will_do: bool = False
) -> Guesses:
    """With `found_will_do`, a broad word is spared its many guesses that pass no cut-off."""
    word_ids = list(dict.fromkeys(word.word_id for word in words))
    parts = [postings.guesses(word_ids, found_will_do and len(word_ids) > 1)]
    # The members of a cluster share the predictions of one of them.
    for word in words:
        for other in vocabulary.cluster_of(word):
            shared = postings.guesses([other.word_id])
            own = shared._replace(word_id=np.full(len(shared.rows), word.word_id))
            parts.append(postings.unrejected(own))
    return Guesses(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
