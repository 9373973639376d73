"""Finds the words that are probably one word, for a person to merge."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from searchengine.arrays import unit
from searchengine.resources import sql
from searchengine.search.similar_words import similar_words
from searchengine.store.snapshot import Snapshot
from searchengine.text.spelling import SAME_LETTERS, is_known, near_spellings

MIN_PROBABILITY = 0.3
"""Saying no takes one key, so a pair is worth asking about well below even odds."""
MAX_BY_MEANING = 2000
"""The commonest things. Every pair of them is compared."""

Reason = Literal["spelling", "meaning"]


@dataclass(frozen=True)
class Duplicate:
    word: str
    into: str
    """The one to keep: a term of the thesaurus, a word of the dictionary, or the commoner."""
    probability: float
    """A rough one, that they are one word."""
    reason: Reason
    photos: int
    into_photos: int
    word_id: int
    into_id: int


class _Word(NamedTuple):
    word_id: int
    word: str
    kind: str
    in_doubt: bool
    controlled: bool
    photos: int
    trained_id: int | None


_Pair = tuple[float, Reason, _Word, _Word]


def find_duplicates(snapshot: Snapshot) -> list[Duplicate]:
    """Likeliest first. Of three spellings of a word, two pairs are offered and not three."""
    rows = snapshot.rows(
        f"SELECT {', '.join(_Word._fields)} FROM internal.words "
        "WHERE (photos > 0 AND (shown OR photos >= 4)) OR controlled ORDER BY photos DESC, word_id"
    )
    words, language = [_Word(**row) for row in rows], snapshot.manifest.settings.language
    pairs = [
        *_by_spelling(words, language),
        *_by_meaning(snapshot, words),
    ]
    pairs = sorted((pair for pair in pairs if pair[0] >= MIN_PROBABILITY), key=lambda p: -p[0])
    word_ids = list({word.word_id for pair in pairs for word in pair[2:]})
    related = snapshot.rows(sql("words/related_pairs"), {"word_ids": word_ids})
    settled = {frozenset(row.values()) for row in related}
    groups = {word_id: {word_id} for word_id in word_ids}
    found = []
    for probability, reason, first, second in pairs:
        one, other = groups[first.word_id], groups[second.word_id]
        # A thesaurus that lists both has told them apart.
        if one is other or (first.controlled and second.controlled and reason == "meaning"):
            continue
        if not any(frozenset((a, b)) in settled for a in one for b in other):
            groups |= dict.fromkeys(one | other, one | other)
            word, into = sorted((first, second), key=lambda each: _merit(each, language))
            found.append(
                Duplicate(
                    word.word, into.word, round(probability, 2), reason,
                    word.photos, into.photos, word.word_id, into.word_id,
                )
            )  # fmt: skip
    return found


def _merit(word: _Word, language: str) -> tuple[bool, bool, bool, int, int]:
    return (
        word.controlled,
        is_known(word.word, language),
        not word.in_doubt,
        word.photos,
        -word.word_id,
    )


def _by_spelling(words: list[_Word], language: str) -> Iterator[_Pair]:
    texts, in_use = [word.word for word in words], sum(word.photos > 0 for word in words)
    for one, other, probability in near_spellings(texts, in_use, language):
        first, second = words[one], words[other]
        # Anna and Anne are two people, and Bern is no barn.
        if probability == SAME_LETTERS or first.kind == "thing" or first.in_doubt:
            yield probability, "spelling", first, second


def _by_meaning(snapshot: Snapshot, words: list[_Word]) -> Iterator[_Pair]:
    """Of the words that the last training read with the text model."""
    model = snapshot.model if snapshot.manifest.text_model else None
    if not (model and model.text_model):
        return
    directions = dict(zip(model.word_ids.tolist(), model.text_model.words, strict=True))
    things = [w for w in words if w.photos and w.kind == "thing" and w.trained_id in directions]
    if len(things := things[:MAX_BY_MEANING]) < 2:
        return
    word_ids, texts = [word.word_id for word in things], [word.word for word in things]
    vectors = np.stack([directions[word.trained_id] for word in things])
    for one, other, probability in similar_words(snapshot, word_ids, texts, unit(vectors)):
        yield probability, "meaning", things[one], things[other]
