"""Tells ordinary words from names by the dictionaries, which list names under a capital."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import cache, lru_cache

from searchengine.text.inflection import fold, singulars
from searchengine.text.wordlists import LISTS, dictionary, word_list

# The languages that turn up in a collection of another, by script; quickest to load first.
_VISITORS = {
    "LATIN": ("fr", "it", "nl", "es", "de", "pt"),
    "CYRILLIC": ("ru", "uk"),
    "GREEK": ("el",),
    "ARABIC": ("ar",),
    "HEBREW": ("he",),
    "DEVANAGARI": ("hi",),
}
_UMLAUTS = str.maketrans("aou", "äöü")


@lru_cache(maxsize=1 << 12)
def is_everyday(text: str) -> bool:
    """Whether it is on our lists of things that can be seen, in either number."""
    name = fold(text).replace("-", " ").replace(".", "")
    return any(form in _everyday() for form in (name, *singulars(name)))


def is_common(word: str, language: str) -> bool:
    """Whether it is an ordinary word of the collection's language, or of English."""
    return any(_lists(dictionary(code), code, word) for code in dict.fromkeys([language, "en"]))


def is_proper(word: str) -> bool:
    """Whether English has it as a name, whatever else it may be."""
    return dictionary("en").get(word.capitalize(), "").istitle()


def foreign_words(words: Collection[str], language: str) -> set[str]:
    """Those that are ordinary in another language. A dictionary takes up to a second to load."""
    from simplemma.strategies import DefaultDictionaryFactory

    found: set[str] = set()
    for name, languages in _VISITORS.items():
        left = {word for word in words if script(word) == name}
        for code in languages:
            if code != language and (left := left - found):
                # Not through the cache: together they would hold half a gigabyte.
                forms = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
                found |= {word for word in left if _lists(forms, code, word, as_visitor=True)}
    return found


def has_dictionary(word: str) -> bool:
    return script(word) in _VISITORS


def script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0]


def _lists(forms: Mapping[str, str], language: str, word: str, as_visitor: bool = False) -> bool:
    lower = word.lower()
    if language == "de" and _is_german_noun(forms, lower):
        return True
    if (listed := forms.get(lower)) is None or listed != listed.lower():
        return False
    # Nearly any name is some form of some foreign verb.
    return (
        not as_visitor
        or listed == lower
        or lower.startswith(listed[:-1]) > listed.endswith(("r", "re"))
    )


def _is_german_noun(forms: Mapping[str, str], word: str) -> bool:
    """Every noun has a capital, but a name has no ending other than -s."""
    if (noun := forms.get(word.capitalize())) is None:
        return False
    if noun.endswith(("chen", "lein")):  # a diminutive is its own plural
        return True
    mutated = re.sub(
        "[aou](?=u?[^aeiou]*(?:e[lnr])?$)", lambda v: v[0].translate(_UMLAUTS), noun.lower()
    )
    inflected = [
        (stem + ending).capitalize()
        for stem in (noun.lower(), mutated)
        for ending in ("", "e", "en", "n", "er", "es", "se", "nen")
    ]
    return any(form != noun and forms.get(form) == noun for form in inflected)


@cache
def _everyday() -> frozenset[str]:
    lines = (LISTS / "everyday_words.txt").read_text(encoding="utf-8").splitlines()
    listed = [word for line in lines if not line.startswith("#") for word in line.split(",")]
    return frozenset(
        fold(word).replace("-", " ") for word in (*listed, *word_list("capitalised_things"))
    )
