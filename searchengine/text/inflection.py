"""Spellings that a search takes for one word: case, accents, singular and plural."""

import re
import unicodedata

from searchengine.text.words import word_key

# The singular's ending and the plural's. A dictionary would add half a second to a cold search.
_ENDINGS = [("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"), ("us", "i")]
_ENDINGS += [(ending, f"{ending}es") for ending in ("s", "x", "z", "ch", "sh", "o")]
_ENDINGS += [
    ("child", "children"), ("person", "people"), ("foot", "feet"), ("tooth", "teeth"),
    ("goose", "geese"), ("mouse", "mice"), ("ox", "oxen"),
]  # fmt: skip
_WITHOUT_MARKS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
# Marks in other scripts, such as Japanese and Devanagari, make another letter and stay.
_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """Without case or accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word_key(text)))
    return unicodedata.normalize("NFC", bare).translate(_WITHOUT_MARKS)


def number_forms(word: str) -> list[str]:
    pairs = [*_ENDINGS, *((plural, singular) for singular, plural in _ENDINGS)]
    return [
        word.removesuffix(old) + new
        for old, new in pairs
        # "bass" is not the plural of "bas", nor "as" of "a".
        if word.endswith(old) and len(word) > 1 and not (old + new == "s" and _is_bare(word, new))
    ]


def _is_bare(word: str, new: str) -> bool:
    return word.endswith("s") if new else word.endswith("ss") or len(word) < 3
