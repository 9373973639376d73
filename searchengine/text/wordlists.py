"""The word lists in `lists/`, and the dictionaries of the languages that captions may be in."""

import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from searchengine.errors import SearchEngineError
from searchengine.text.words import word_key

LISTS = Path(__file__).parent / "lists"

# Those that have both a dictionary in simplemma and a list in stop-words.
LANGUAGES = {
    "ar": "arabic", "bg": "bulgarian", "ca": "catalan", "cs": "czech", "da": "danish",
    "de": "german", "el": "greek", "en": "english", "es": "spanish", "fa": "persian",
    "fi": "finnish", "fr": "french", "he": "hebrew", "hi": "hindi", "hu": "hungarian",
    "id": "indonesian", "it": "italian", "ms": "malaysian", "nb": "norwegian", "nl": "dutch",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sk": "slovak",
    "sv": "swedish", "tr": "turkish", "uk": "ukrainian",
}  # fmt: skip


def language_code(language: str) -> str:
    """The code for `de`, `de-AT` or `German`."""
    wanted = language.strip().lower().replace("_", "-").partition("-")[0]
    for code, name in LANGUAGES.items():
        if wanted in (code, name) or (wanted, code) == ("no", "nb"):
            return code
    raise SearchEngineError(
        f"There is no dictionary for the language {language}: use one of {', '.join(LANGUAGES)}."
    )


@lru_cache(maxsize=1 << 12)
def plain(text: str) -> str:
    """As the lists spell it: lower case, no accents or full stops, hyphens between words."""
    letters = unicodedata.normalize("NFD", word_key(text))
    kept = "".join(c for c in letters if not unicodedata.combining(c) and c != ".")
    return kept.replace(" ", "-")


@cache
def word_list(name: str) -> frozenset[str]:
    text = (LISTS / f"{name}.txt").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return frozenset(plain(word) for line in lines for word in line.split())


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Each word form of the language, with its lemma. Case counts. English loads in 0.3 s."""
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(language_code(language))


@cache
def function_words(language: str) -> frozenset[str]:
    if (code := language_code(language)) == "en":
        return word_list("english_function_words")
    from stop_words import get_stop_words

    return frozenset(map(word_key, get_stop_words(LANGUAGES[code])))
