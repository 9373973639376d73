"""Slips of the keyboard, and other ways to write the same word."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

from searchengine.text.common_words import is_common, is_everyday
from searchengine.text.inflection import fold, singulars
from searchengine.text.words import word_key

MAX_SUSPECTS = 2000
"""Unknown words that are compared with the whole vocabulary; the commonest."""

_MAX_DISTANCE, _MAX_NEAREST = 3, 8
_COMPARED_AT_ONCE = 512

SAME_LETTERS = 0.97
_ONE_SLIP, _TWO_SLIPS, _SOUNDS_ALIKE = 0.9, 0.7, 0.8
# Letters that people confuse because they sound alike.
_SOUNDS = [
    ("ph", "f"),
    ("ck|qu?|c(?![eiyh])", "k"),
    ("z|c(?=[eiy])", "s"),
    ("y", "i"),
    (r"(.)\1", r"\1"),
]


def allowed_slips(text: str) -> int:
    """How many letters may be added, dropped, changed or swapped before it is another word."""
    return 0 if len(text) < 3 else 1 if len(text) < 7 else 2


def close_spellings(text: str, names: Collection[str], count: int = 8) -> list[str]:
    """Closest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(
        text, list(names), scorer=OSA.distance, score_cutoff=allowed_slips(text), limit=count
    )
    return [name for name, _, _ in found]


def near_spellings(
    words: Sequence[str], suspects: int, language: str
) -> Iterator[tuple[int, int, float]]:
    """The place of a word among the first `suspects`, that of one which it may stand for, and how
    likely that is. Two words of the dictionary, such as house and horse, are never a slip."""
    forms = [
        [_letters(form) for form in (key, *singulars(key, language))]
        for key in map(word_key, words)
    ]
    first_with: dict[str, int] = {}
    for place, word in enumerate(words):
        last, _, first = word.partition(",")  # "Curie, Marie"
        for form in filter(None, dict.fromkeys([*forms[place], _letters(first + last)])):
            other = first_with.setdefault(form, place)
            if other != place and other < suspects and _differ_in_writing(word, words[other]):
                yield place, other, SAME_LETTERS
    unknown = (n for n in range(suspects) if not is_known(words[n], language))
    suspected = {place: forms[place] for place in islice(unknown, MAX_SUSPECTS)}
    nearest = dict(_nearest(list(chain.from_iterable(suspected.values())), list(first_with)))
    for place, own_forms in suspected.items():
        best: dict[int, float] = {}
        for form in own_forms:
            for spelling, slips in nearest[form]:
                if (other := first_with[spelling]) != place and (p := _slip(form, spelling, slips)):
                    best[other] = max(p, best.get(other, 0))
        likeliest = sorted(best, key=lambda other: (-best[other], other))
        # If both are unknown, neither need be a slip.
        for other in likeliest[:1]:
            yield place, other, best[other] - 0.15 * (not is_known(words[other], language))


def _nearest(texts: list[str], spellings: list[str]) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """Each text with its closest few spellings, and their distances.

    Many texts at a time are compared twenty times as fast as one.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    for start in range(0, len(texts), _COMPARED_AT_ONCE):
        some = texts[start : start + _COMPARED_AT_ONCE]
        table = process.cdist(
            some, spellings, scorer=OSA.distance, score_cutoff=_MAX_DISTANCE, dtype="uint8"
        )
        for text, distances in zip(some, table, strict=True):
            (near,) = (distances <= _MAX_DISTANCE).nonzero()
            closest = near[distances[near].argsort(kind="stable")[:_MAX_NEAREST]]
            yield text, [(spellings[n], int(distances[n])) for n in closest]


def _parts(text: str) -> list[str]:
    return re.findall(r"[^\s\-_'.,&]+", fold(text))


def _letters(text: str) -> str:
    return "".join(_parts(text))


def _differ_in_writing(one: str, other: str) -> bool:
    """Not merely in number, which people have had their say on."""
    first, second = sorted((word_key(one), word_key(other)), key=len)
    return first not in singulars(second) and re.findall(r"\d+", one) == re.findall(r"\d+", other)


def is_known(text: str, language: str) -> bool:
    """Whether the dictionary has every word of it."""
    parts = re.findall(r"[^\W\d_]{3,}", text)
    return is_everyday(text) or all(
        is_everyday(part) or is_common(part, language) for part in parts
    )


def _slip(typed: str, meant: str, slips: int) -> float:
    from rapidfuzz.distance import OSA

    shorter = min(typed, meant, key=len)
    if (
        re.findall(r"\d+", typed) != re.findall(r"\d+", meant)
        or not shorter.isalnum()
        or len(shorter) < 3
    ):
        return 0
    if slips <= 1:
        return _ONE_SLIP
    if OSA.distance(_sound(typed), _sound(meant)) <= (len(shorter) >= 6):
        return _SOUNDS_ALIKE
    return _TWO_SLIPS if slips <= allowed_slips(shorter) else 0


def _sound(text: str) -> str:
    for letters, sound in _SOUNDS:
        text = re.sub(letters, sound, text)
    return text
