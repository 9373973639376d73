"""Case, accents, singular and plural: the one place that says which spellings are one word."""

import re
import unicodedata
from functools import lru_cache

from searchengine.text.wordlists import dictionary
from searchengine.text.words import word_key

# English goes by rule, since a dictionary would add a fifth of a second to a cold search.
# A plural's ending and the singular's, likeliest first.
_ENDINGS = [("ies", "y"), ("sses", "ss"), ("s", "")]
_ENDINGS += [(f"{ending}es", ending) for ending in ("s", "x", "z", "ch", "sh", "o")]
_ENDINGS += [
    (f"{stem}ves", f"{stem}{ending}")
    for ending, stems in {"f": "lea loa thie shea hoo scar whar dwar l", "fe": "kni wi"}.items()
    for stem in stems.split()
]
_ENDINGS += [("children", "child"), ("geese", "goose"), ("teeth", "tooth"), ("eaux", "eau")]
_IRREGULAR = {
    "people": "person", "feet": "foot", "mice": "mouse", "oxen": "ox", "men": "man",
    "leaves": "leaf", "lives": "life", "cacti": "cactus", "fungi": "fungus", "octopi": "octopus",
    "larvae": "larva", "antennae": "antenna", "algae": "alga", "oases": "oasis", "axes": "axe",
    "dormice": "dormouse", "lice": "louse", "bases": "base",
}  # fmt: skip
_PLURAL_LOOKS = (*(many for many, _ in _ENDINGS), *_IRREGULAR)
_NOT_MEN = re.compile(r"(?:^|abd)omen$|^(?:a|ra|sta|se|hy|lu)men$|^(?:speci|regi|bitu|acu)men$")

# These look like plurals, but a photo of one is not a photo of several of the singular.
_OWN_MEANING = {
    "en": "glasses spectacles woods shorts pants jeans tights trunks slacks briefs overalls "
    "fatigues flats shades arms customs goods news species series means manners quarters grounds "
    "works remains greens sweets chips checkers draughts marbles physics athletics aerobics "
    "gymnastics ceramics falls rapids narrows downs blues lens mars canvas atlas gas irons "
    "bellows boxers braces clothes spirits forces",
    "fr": "lunettes ciseaux vacances toilettes jumelles menottes échecs dames pâtes cours "
    "bois mois fois poids fonds",
    "es": "gafas esposas lentes gemelos damas celos",
    "pt": "óculos férias costas damas",
    "it": "occhiali",
    "de": "leute ferien",
}
_OWN_MEANINGS = {language: frozenset(words.split()) for language, words in _OWN_MEANING.items()}
# Where plurals have few endings, a form with another is a verb's or the other gender's.
_PLURAL_ENDINGS = {
    "fr": ("s", "x"), "es": ("s",), "pt": ("s",), "ca": ("s",), "it": ("i", "e"), "nl": ("s", "en"),
}  # fmt: skip
# Where the dictionary's choice is the wrong one for a picture.
_ENGLISH_LEMMAS = {
    "painting": "painting", "paintings": "painting", "graffiti": "graffiti", "playing": "play",
    "singing": "sing", "swinging": "swing", "sitting": "sit", "hanging": "hang", "boxing": "boxing",
    "bowling": "bowling", "fencing": "fencing", "poles": "pole", "leaves": "leaf",
}  # fmt: skip

_WITHOUT_MARKS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
# Marks in other scripts, such as Japanese and Devanagari, make another letter and stay.
_ACCENTS = re.compile("[\u0300-\u036f]")
_ABBREVIATION = re.compile(
    r"(?:\.\S*|\b\w|\b(?:jr|sr|st|mt|dr|co|inc|ltd|bros|etc|sp|spp))\.$", re.I
)


def fold(text: str) -> str:
    """Without case or accents."""
    if (key := word_key(text)).isascii():
        return key
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return unicodedata.normalize("NFC", bare).translate(_WITHOUT_MARKS)


def without_full_stop(text: str) -> str:
    """An abbreviation keeps its own."""
    is_closing = text.endswith(".") and len(text) > 1 and not _ABBREVIATION.search(text[-12:])
    return text[:-1].rstrip() if is_closing else text


def singulars(key: str, language: str = "en") -> list[str]:
    """What a word or phrase, as `word_key` spells it, may be the plural of; likeliest first."""
    if language == "en":
        if " of " not in key and not key.endswith(_PLURAL_LOOKS):
            return []
        # "birds of prey", "polar bears"
        head, link, rest = key.partition(" of ")
        start, space, last = head.rpartition(" ")
        if space and last == "glasses" and start in ("wine", "beer", "drinking", "champagne"):
            return [f"{start} glass"]
        forms = _english_singulars(last, is_alone=not space)
        return [f"{start}{space}{form}{link}{rest}" for form in forms]
    parts = [_singulars_by_dictionary(part, language) or [part] for part in key.split(" ")]
    forms = [" ".join(part[n] for part in parts) for n in (0, -1)]
    return [form for form in dict.fromkeys(forms) if form != key]


def base_form(text: str, language: str) -> str:
    """The key of its likeliest singular, or else its own."""
    key = without_full_stop(word_key(text))
    return next(iter(singulars(key, language)), key)


@lru_cache(maxsize=1 << 16)
def lemma(word: str, language: str) -> str:
    """The form under which a word of running text is listed: "dog" for "Dogs", "run" for "ran"."""
    lower, forms = word.lower(), dictionary(language)
    if language == "de":  # the capital tells a noun from a verb
        return forms.get(word) or forms.get(lower) or forms.get(word.capitalize()) or word
    if lower in _OWN_MEANINGS.get(language, ()):
        return lower
    if language == "en" and lower in _ENGLISH_LEMMAS:
        return _ENGLISH_LEMMAS[lower]
    return (forms.get(lower) or lower).lower()


def _english_singulars(word: str, is_alone: bool) -> list[str]:
    # "Potato chips" are several of a "potato chip", but no "reading glasses" are a glass.
    if word in _OWN_MEANINGS["en"] and (
        is_alone or word in ("glasses", "woods", "shorts", "falls")
    ):
        return []
    if word in _IRREGULAR:
        return [_IRREGULAR[word]]
    if word.endswith("men") and not _NOT_MEN.search(word):
        return [f"{word[:-3]}man"]
    # "bass" is not the plural of "bas", nor "as" of "a".
    if len(word) < 3 or word.endswith(("ss", "'s")) or not word[-2].isalpha():
        return []
    return [word.removesuffix(many) + one for many, one in _ENDINGS if word.endswith(many)]


def _singulars_by_dictionary(word: str, language: str) -> list[str]:
    if word in _OWN_MEANINGS.get(language, ()) or not word.endswith(
        _PLURAL_ENDINGS.get(language, "")
    ):
        return []
    forms = dictionary(language)
    if language == "de":
        # `word_key` has made "ss" of every "ß".
        noun = word.capitalize()
        listed = forms.get(noun) or forms.get(noun.replace("ss", "ß")) or ""
        return [word_key(listed)] if listed.istitle() and word_key(listed) != word else []
    if (listed := word_key(forms.get(word, word))) == word:
        return []
    # The dictionary takes "chattes" to "chat" and "marches" to "marcher".
    if word.endswith("s") and word[:-1] in forms and word_key(forms[word[:-1]]) == listed:
        return [word[:-1], *([listed] if word == f"{listed}es" and language != "fr" else [])]
    is_verb = language in _PLURAL_ENDINGS and re.search("[aei]re?$", listed)
    return [] if is_verb and not word.startswith(listed[:-1]) else [listed]
