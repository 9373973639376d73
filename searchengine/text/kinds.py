"""Decides which words are things, which may be predicted, and which are names, dates or tags.

A mistake costs either way: a name learned as a thing ends up on strangers' photos, and a thing
taken for a name is never learned. Capitals alone settle nothing, since many people capitalise
every keyword. What the source said comes first, then lists of names, then the dictionary.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from searchengine.text.dates import MONTHS
from searchengine.text.wordlists import dictionary, language_code, plain, word_list
from searchengine.text.words import Kind, word_key

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?:(?:c\.?|ca\.?|circa|early|mid|late|spring|summer|autumn|fall|winter)[ -]?)?{_YEAR}"
    r"(?:'?s|年.*|\d{4}|(?:[-–/.: ]\d{1,4}){1,5})?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|'?\d0'?s"
    rf"|(?:{_DAY} |{_YEAR} )?(?:(?:{_MONTH})\.?,?(?: (?:{_YEAR}|{_DAY}),?){{1,2}}"
    rf"|{'|'.join(MONTHS)})|{_DAY} century"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_WORKFLOW = re.compile(
    r"to[ -]?(?:do|edit|print|delete|sort|review|tag|upload)|(?:un)?(?:edited|sorted|processed"
    r"|published|tagged|reviewed|flagged)|favou?rites?|faves?|picks?|selects?|rejects?|rejected"
    r"|keepers?|best(?: of.*)?|final|draft|done|approved|portfolio|private|public|exported|imported"
    r"|uploaded|printed|scanned|retouched|duplicates?|backup|misc|miscellaneous|other|test|unknown"
    r"|\d ?stars?|\*+|★+|raw|jpe?g|tiff?|dng|flickr|instagram|facebook|lightroom|photoshop"
    r"|darktable|digikam|geotagged|[\w-]+:[\w-]+=.*|geo:.*|©.*|copyright.*|[_@!~\[].*"
    r"|\d+ ?mm|f/[\d.]+|iso ?\d+|nikon|fujifilm"
    r"|(?:canon|nikon|sony|fujifilm|olympus|pentax|leica|iphone) .*\d.*"
    r"|who|what|where|when|how|places|locations|events|keywords|tags|things|subjects?|workflow|status"
)
_FORMAL_TITLES = frozenset("mr mrs ms dr prof aunt auntie uncle herr frau tante onkel mme".split())
_TITLES = frozenset(
    "miss professor sir dame lady lord cousin president senator governor mayor minister "
    "chancellor judge captain general rev pope king queen prince princess".split()
)
_AFTER_NAME = re.compile(r" \(.*\)$|,? (?:jr|sr|ii|iii)\.?$|,? \d{4}-\d{0,4}$", re.IGNORECASE)
_PARTICLES = frozenset(
    "van von de der den del della di da dos du la le ter bin al el y and &".split()
)
_GEOGRAPHY = frozenset(
    "lake mount mt river island islands isle bay beach valley canyon park np county city street "
    "avenue road square bridge cape port fort san santa st saint falls harbour harbor castle "
    "cathedral abbey palace tower station airport university museum national".split()
)
# An ordinary word is a name only if this share of its uses say so: one friend called Rose must
# not stop a botanist's roses from being learned.
_HINT_SHARE = 0.25
# Below this share of known words, the vocabulary is in another language than the dictionary.
_KNOWN_SHARE = 0.5


@dataclass(frozen=True)
class WordUse:
    text: str  # the commonest spelling, with its capitals
    uses: int = 1
    hints: Mapping[Kind, int] = field(default_factory=dict)  # how many uses came with each kind


def decide_kinds(words: Sequence[WordUse], language: str = "en") -> list[Kind]:
    """The kind of each word of a whole vocabulary."""
    looks = Looks(language, [word.text for word in words])
    return [_decide(word, looks) for word in words]


def classify(words: Sequence[WordUse], language: str = "en") -> list[tuple[Kind, bool]]:
    """The kind of each word, and whether that is in doubt."""
    return [(kind, False) for kind in decide_kinds(words, language)]


def _decide(word: WordUse, looks: "Looks") -> Kind:
    if not word.hints:
        return looks.kind(word.text)
    hinted = max(word.hints, key=lambda kind: (word.hints[kind], kind == "person"))
    if hinted != "thing" and plain(word.text) in word_list("capitalised_things"):
        return "thing"
    if word.hints[hinted] >= _HINT_SHARE * word.uses:
        return hinted
    look = looks.kind(word.text)
    return look if look != "thing" or looks.is_ordinary(word.text) else hinted


class Looks:
    """Tells a word's kind from its spelling, and from the vocabulary that it belongs to."""

    def __init__(self, language: str, vocabulary: Sequence[str] = ()) -> None:
        self._language = language_code(language)
        self._vocabulary = vocabulary

    def kind(self, text: str) -> Kind:
        key, listed = word_key(text), plain(text)
        if _DATE.fullmatch(key) and text != "march":
            return "date"
        if _WORKFLOW.fullmatch(key) or not any(map(str.isalpha, key)):
            return "workflow"
        if listed in word_list("capitalised_things"):
            return "thing"
        if text[0].isupper() and listed in word_list("places"):
            return "place"
        if re.search(rf"\s{_YEAR}$|^{_YEAR}\s", key):
            return "date"  # an occasion: "Wedding 2019"
        return self._name_kind(text) or "thing"

    def is_ordinary(self, text: str) -> bool:
        """Whether the dictionary has every word of it as something other than a name."""
        forms = dictionary(self._language)
        return all(
            (word in forms and forms[word].islower())
            or _is_in(word, "capitalised_things", "ambiguous_names")
            # German gives every noun a capital, so there only the lists can tell a name.
            or (self._language == "de" and self._is_known(word) and not _is_given(word))
            for word in _spelled_words(text.lower())
        )

    def _name_kind(self, text: str) -> Kind | None:
        surname, comma, given = _AFTER_NAME.sub("", text).partition(", ")
        if comma and _is_in(given, "places"):
            return "place"
        words = f"{given} {surname}".replace("_", " ").split()
        if not words or len(words) > 5 or any(map(str.isdigit, "".join(words))):
            return None
        if len(words) == 1:
            return "person" if self._is_lone_name(words[0]) else None
        is_title_case = all(word[0].isupper() or word in _PARTICLES for word in words)
        is_listed = self._is_listed_name(words)
        if is_title_case and _GEOGRAPHY.intersection(map(plain, words)) and not is_listed:
            return None if self.is_ordinary(text) else "place"
        if is_listed:
            return "person"
        if words[1] == "the" and words[0][0].isupper():  # "Balu the bear"
            return None if self.is_ordinary(words[0]) else "person"
        if is_title_case and _is_in(words[-1], "places"):
            return "place"
        return "person" if is_title_case and self._is_unlisted_name(words) else None

    def _is_lone_name(self, word: str) -> bool:
        if _is_given(word) or not word[0].isupper():
            return _is_given(word)
        is_acronym = word.isupper() and len(word) <= 4
        return _is_in(word, "capitalised_names") or (
            not is_acronym and not self.is_ordinary(word) and self._dictionary_fits
        )

    def _is_listed_name(self, words: list[str]) -> bool:
        """Whether it starts with a given name, an initial or a title, and goes on like a name."""
        first, last = words[0], words[-1]
        is_capitalised, is_pet = last[0].isupper(), words[1] == "the"
        if _is_given(first):
            return is_capitalised or is_pet or self._is_surname(last)
        if plain(first) in _FORMAL_TITLES:
            return True
        if plain(first) in _TITLES or re.fullmatch(r"(?:\w\.)+", first):
            return _is_given(words[1]) or (is_capitalised and self._is_surname(last))
        if _is_in(first, "capitalised_names") and is_capitalised and len(words) == 2:
            return True
        return _is_in(first, "capitalised_names", "ambiguous_names") and (
            _is_in(last, "surnames") or _is_given(last) or (is_pet and first[0].isupper())
        )

    def _is_unlisted_name(self, words: list[str]) -> bool:
        """For words in title case. A phrase names a thing when its last word does."""
        first, last = words[0], words[-1]
        if _is_given(last) or not self.is_ordinary(last):
            return True
        if self.is_ordinary(first) or _is_in(first, "places"):
            return False
        # "Dall Sheep" is a thing in a collection that has "Sheep"; "Usain Bolt" is not.
        is_unheard_of = len(words) == 2 and not self._is_known(first) and self._dictionary_fits
        return word_key(last) not in self._keys and (_is_in(last, "surnames") or is_unheard_of)

    def _is_surname(self, word: str) -> bool:
        return _is_in(word, "surnames") or _is_given(word) or not self.is_ordinary(word)

    def _is_known(self, word: str) -> bool:
        forms = dictionary(self._language)
        return word.lower() in forms or word.capitalize() in forms

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(word_key, self._vocabulary))

    @cached_property
    def _dictionary_fits(self) -> bool:
        """Whether a word's absence from the dictionary means anything."""
        # Full names are unknown in any language, so only single words are asked.
        words = [text for text in self._vocabulary if text.isalpha() and not _is_given(text)]
        return sum(map(self._is_known, words)) >= _KNOWN_SHARE * len(words)


def _spelled_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text)


def _is_in(word: str, *lists: str) -> bool:
    return any(plain(word) in word_list(name) for name in lists)


def _is_given(word: str) -> bool:
    return all(part in word_list("given_names") for part in plain(word).split("-"))
