"""Decides which words are things, which may be predicted, and which are names, dates or tags.

A mistake costs either way: a name learned as a thing ends up on strangers' photos, and a thing
taken for a name is never learned. Capitals alone settle nothing, since many people capitalise
every keyword. What the source said comes first, then lists of names, then the dictionary.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from searchengine.collection.dates import MONTHS
from searchengine.collection.wordlists import dictionary, language_code, plain, word_list
from searchengine.collection.words import Kind, word_key

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"(?:(?:c\.?|ca\.?|circa|early|mid|late|spring|summer|autumn|fall|winter)[ -]?)?{_YEAR}"
    r"(?:'?s|年.*|\d{4}|(?:[-–/.: ]\d{1,4}){1,5})?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|'?\d0'?s"
    rf"|(?:\d\d?(?:st|nd|rd|th)? |{_YEAR} )?(?:{_MONTH})\.?,?(?: \d{{1,4}}(?:st|nd|rd|th)?,?){{1,2}}"
    rf"|(?:\d\d?(?:st|nd|rd|th)? |{_YEAR} )?(?:{'|'.join(MONTHS)})|\d\d?(?:st|nd|rd|th) century"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_WORKFLOW = re.compile(
    r"to[ -]?(?:do|edit|print|delete|sort|review|tag|upload)|(?:un)?(?:edited|sorted|processed"
    r"|published|tagged|reviewed|flagged)|favou?rites?|faves?|picks?|selects?|rejects?|rejected"
    r"|keepers?|best(?: of.*)?|final|draft|done|approved|portfolio|private|public|exported|imported"
    r"|uploaded|printed|scanned|retouched|duplicates?|backup|misc|miscellaneous|other|test|unknown"
    r"|\d ?stars?|\*+|★+|raw|jpe?g|tiff?|dng|flickr|instagram|facebook|lightroom|photoshop|darktable"
    r"|digikam|geotagged|[\w-]+:[\w-]+=.*|geo:.*|©.*|copyright.*|[_@!~\[].*|\d+ ?mm|f/[\d.]+|iso ?\d+"
    r"|(?:canon|nikon|sony|fujifilm|olympus|pentax|leica|iphone) .*\d.*|nikon|fujifilm"
    r"|who|what|where|when|how|places|locations|events|keywords|tags|subjects?|workflow|status"
)
_TITLES = frozenset(
    "mr mrs ms miss dr prof professor sir dame lady lord aunt auntie uncle cousin grandma grandpa "
    "granny president senator governor mayor minister chancellor judge captain general rev pope "
    "king queen prince princess herr frau tante onkel mme monsieur madame".split()
)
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
_KNOWN_SHARE = 0.6


@dataclass(frozen=True)
class WordUse:
    text: str  # the commonest spelling, with its capitals
    uses: int = 1
    hints: Mapping[Kind, int] = field(default_factory=dict)  # how many uses came with each kind


def decide_kinds(words: Sequence[WordUse], language: str = "en") -> list[Kind]:
    """The kind of each word of a whole vocabulary."""
    looks = Looks(language, [word.text for word in words])
    return [_decide(word, looks) for word in words]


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
    """Tells a word's kind from its spelling."""

    def __init__(self, language: str, vocabulary: Sequence[str] = ()) -> None:
        self._language = language_code(language)
        self._vocabulary = vocabulary
        self._fits: bool | None = None

    def kind(self, text: str) -> Kind:
        key, listed = word_key(text), plain(text)
        if _DATE.fullmatch(key):
            return "date"
        if _WORKFLOW.fullmatch(key) or not any(map(str.isalpha, key)):
            return "workflow"
        if listed in word_list("capitalised_things"):
            return "thing"
        if text[0].isupper() and listed in word_list("places"):
            return "place"
        if re.search(rf"\s{_YEAR}$|^{_YEAR}\s", key) and text != text.lower():
            return "date"  # an occasion: "Wedding 2019"
        return self._name_kind(text) or "thing"

    def is_ordinary(self, text: str) -> bool:
        """Whether the dictionary has every word of it as something other than a name."""
        forms = dictionary(self._language)
        # German gives every noun a capital, so there the dictionary cannot tell.
        return all(
            (word in forms and forms[word].islower())
            or plain(word) in word_list("capitalised_things")
            or (self._language == "de" and (word in forms or word.capitalize() in forms))
            for word in re.findall(r"[^\W\d_]{2,}", text.lower())
        )

    def _name_kind(self, text: str) -> Kind | None:
        text = re.sub(r"\s*\(.*\)$|,? (?:jr|sr|ii|iii)\.?$|,? \d{4}-\d{0,4}$", "", text, flags=re.I)
        surname, comma, given = text.partition(", ")
        words = (f"{given} {surname}" if comma else text).replace("_", " ").split()
        if comma and plain(given) in word_list("places"):
            return "place"
        if not words or len(words) > 5 or any(map(str.isdigit, text)):
            return None
        if len(words) == 1:
            return "person" if self._is_lone_name(words[0]) else None
        keys = list(map(plain, words))
        if all(word[0].isupper() for word in words) and _GEOGRAPHY.intersection(keys):
            if not self._is_listed_full_name(words, keys) or keys[-1] in _GEOGRAPHY:
                return None if self.is_ordinary(text) else "place"
        if self._is_listed_full_name(words, keys) or self._is_unlisted_full_name(words, keys):
            return "person"
        return None

    def _is_lone_name(self, word: str) -> bool:
        if _is_given(plain(word)):
            return True
        if not word[0].isupper() or (word.isupper() and len(word) <= 4):  # SUV, not Sue
            return plain(word) in word_list("capitalised_names") and word.isupper()
        return plain(word) in word_list("capitalised_names") or (
            not self.is_ordinary(word) and self._dictionary_fits()
        )

    def _is_listed_full_name(self, words: list[str], keys: list[str]) -> bool:
        """A given name, initial or title, and then what could be a surname."""
        first, last, capitalised = keys[0], keys[-1], words[-1][0].isupper()
        if _is_given(first):
            return capitalised or keys[1] == "the" or self._is_surname(words[-1], last)
        if first in _TITLES or re.fullmatch(r"(?:\w\.)+", words[0]):
            named = any(_is_given(key) or key in word_list("capitalised_names") for key in keys)
            is_formal = first in ("mr", "mrs", "ms", "dr", "aunt", "auntie", "uncle")
            return named or is_formal or (capitalised and self._is_surname(words[-1], last))
        if first in word_list("capitalised_names") or first in word_list("ambiguous_names"):
            is_pet = keys[1] == "the" and words[0][0].isupper()
            return is_pet or last in word_list("surnames") or (capitalised and self._is_rare(last))
        return capitalised and len(words) == 2 and _is_given(last)  # surname first, "Little Emma"

    def _is_unlisted_full_name(self, words: list[str], keys: list[str]) -> bool:
        """A capitalised word that no dictionary has, and then a surname or "the wolf"."""
        if not words[0][0].isupper() or keys[0] in word_list("places"):
            return False
        if keys[1] == "the":
            return not self.is_ordinary(words[0])
        names = [
            (word, key) for word, key in zip(words, keys, strict=True) if key not in _PARTICLES
        ]
        return (
            len(names) > 1
            and all(word[0].isupper() for word, _ in names)
            and not self.is_ordinary(words[0])
            and self._is_surname(*names[-1])
        )

    def _is_surname(self, word: str, key: str) -> bool:
        return key in word_list("surnames") or _is_given(key) or not self.is_ordinary(word)

    def _is_rare(self, key: str) -> bool:
        return _is_given(key) or not self.is_ordinary(key)

    def _dictionary_fits(self) -> bool:
        """Whether a word's absence from the dictionary means anything."""
        if self._fits is None:
            forms = dictionary(self._language)
            words = {w for text in self._vocabulary for w in re.findall(r"[^\W\d_]{3,}", text)}
            words = {word for word in words if not _is_given(plain(word))}
            known = sum(word.lower() in forms or word.capitalize() in forms for word in words)
            self._fits = known >= _KNOWN_SHARE * len(words)
        return self._fits


def _is_given(key: str) -> bool:
    return all(part in word_list("given_names") for part in key.split("-"))
