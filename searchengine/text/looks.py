"""Guesses whether a keyword is a thing, a person or a place from its spelling alone."""

import re
from collections.abc import Collection

from searchengine.text import east_asian
from searchengine.text import proper_names as names
from searchengine.text.common_words import has_dictionary, is_common, is_everyday, is_proper, script
from searchengine.text.guesses import (
    MAYBE_PERSON,
    MAYBE_PLACE,
    PERSON,
    PLACE,
    THING,
    UNKNOWN,
    Guess,
)
from searchengine.text.inflection import fold
from searchengine.text.wordlists import dictionary, function_words

TOWN = 20_000
"""Smaller places bear the name of almost any word: Sunset, Meadow, Eagle."""
_CITY, _METROPOLIS = 300_000, 1_000_000
_WIDESPREAD = 10
"""In this many locales, a given name outweighs a rare word: Julia, Martin."""

_TITLES = frozenset(
    "mr mrs ms dr prof rev aunt auntie uncle herr frau tante onkel mme mlle señor señora".split()
)
_RANKS = frozenset(
    "miss professor sir dame lady lord cousin president senator governor mayor minister saint "
    "chancellor judge captain general pope king queen prince princess duke emperor".split()
)
_RELATIVES = frozenset(
    "mum mom mummy mommy mama dad daddy papa grandma grandpa granny grandad granddad nana nan "
    "auntie oma opa mutti vati maman mamie papi abuela abuelo nonna nonno me myself".split()
)
_PARTICLES = frozenset(
    "van von de der den del della di da dos du la le ter bin ibn al el y".split()
)
_LANDMARKS = frozenset(
    "lake loch mount mt river island islands isle bay beach valley canyon park np county city "
    "street avenue road square bridge cape port fort san santa st falls harbour harbor castle "
    "cathedral abbey palace tower station airport university museum national desert sea ocean "
    "mountains glacier coast province".split()
)
_BEFORE_PLACES = frozenset("lake loch mount mt isle cape fort port st".split())
_QUALIFIER = re.compile(r" ?\(.*\)$|,? (?:jr|sr|ii|iii|iv)\.?$|,? \d{4}-\d{0,4}$", re.IGNORECASE)
_LIFE_SPAN = re.compile(r",.*[,(] ?\d{4}\??-(?:\d{4})?\)?$")  # "Bull, Sitting, 1831-1890"
_TAXON = re.compile(
    r"[a-z]{2,}(?:idae|aceae|inae|oideae?|iformes|optera|ophyta|mycota|opoda|opsida)"
)
_GENUS = re.compile(r"[A-Z][a-z]+(?:us|a|um|[eioya]s|ps|x|o|on|er|e)")
_EPITHET = re.compile(r"[a-z]{2,}(?:us|a|um|is|ii?|ae|e[ns]s?|ans|or|ex|ix|ops|o|on|os|er|e)|spp?")
_OF_A_PLACE = re.compile(r"\w{3,}(?:ian|can|ean|ese|ish|ic|ine)")


def tokens(text: str) -> list[str]:
    return re.findall(
        r"[^\W\d_](?:[^\W\d_]|[\u0900-\u0e7f]|['’](?!s\b))*", re.sub(r"['’]s\b", "", text)
    )


class Looks:
    def __init__(self, language: str, foreign: Collection[str] = ()) -> None:
        """`foreign` are words, in lower case, that are ordinary in some other language."""
        self._language = language
        self._foreign = foreign

    def guess(self, text: str) -> Guess:
        if is_everyday(text):
            return THING
        if _LIFE_SPAN.search(text):
            return PERSON
        name = _QUALIFIER.sub("", text).replace("_", " ")
        if not (words := tokens(name)) or len(words) > 6:
            return PERSON if any(map(self._is_only_a_given_name, words)) else THING
        if script(words[0]) in east_asian.SCRIPTS:
            return east_asian.guess(name)
        if any(map(str.isdigit, name)):  # "Plot 7", "F-16"
            return MAYBE_PERSON if any(map(self._is_only_a_given_name, words)) else THING
        return self._single(words[0]) if len(words) == 1 else self._phrase(name, words)

    def is_native(self, word: str) -> bool:
        return is_everyday(word) or is_common(word, self._language)

    def is_ordinary(self, word: str) -> bool:
        return self.is_native(word) or word.lower() in self._foreign

    def _single(self, word: str) -> Guess:
        name = fold(word)
        if name in _RELATIVES:
            return PERSON
        if is_everyday(word) or _TAXON.fullmatch(name):
            return THING
        if self.is_native(word):
            return self._native(word)
        locales, size = names.given_name_locales(name), names.population(name)
        is_foreign = word.lower() in self._foreign
        if is_foreign and name != word.lower() and names.is_region(name):
            return UNKNOWN if word.istitle() else THING  # "montaña" is not Montana
        if names.is_region(name) or (size >= _CITY and not locales):
            return PLACE
        if is_foreign:
            if locales >= _WIDESPREAD or (names.is_given_name(name) and is_proper(word)):
                return MAYBE_PERSON if word.islower() or locales < _WIDESPREAD else PERSON
            if locales or (is_proper(word) and (size or names.is_surname(name) or word.istitle())):
                return MAYBE_PLACE if size else MAYBE_PERSON
            return MAYBE_PLACE if size >= 2 * TOWN else THING
        if locales > 1 or (locales and is_proper(word)):
            return PERSON
        is_personal = names.is_given_name(name) or names.is_surname(name)
        if size >= TOWN or (size and not is_personal):
            return Guess("place", is_personal or (size < TOWN and word.islower()))
        if is_personal or is_proper(word):
            return MAYBE_PERSON
        is_acronym = len(word) <= 3 and (
            word[:2].isupper() or re.fullmatch("[b-df-hj-np-tv-xz]+", name)
        )
        return (
            THING if is_acronym or self._is_compound(name) or not has_dictionary(word) else UNKNOWN
        )

    def _native(self, word: str) -> Guess:
        """An ordinary word, which may be a name as well."""
        name, is_name = fold(word), is_proper(word)
        locales = names.given_name_locales(name)
        if is_name and names.is_region(name):  # "china", "Turkey"
            return UNKNOWN if word.islower() else PLACE
        if locales >= _WIDESPREAD and is_name and not word.islower():
            return PERSON
        is_english_name = any(name in names.given_names(each) for each in ("en_US", "en_GB"))
        if is_english_name or (is_name and locales > 3):
            return UNKNOWN if word.islower() else MAYBE_PERSON
        if is_name and names.population(name) >= (_METROPOLIS if word.islower() else _CITY):
            return MAYBE_PLACE
        if word.islower():
            return THING
        if locales > 5 or _is_nickname(word) or (is_name and names.is_given_name(name)):
            return MAYBE_PERSON
        return THING

    def _phrase(self, text: str, words: list[str]) -> Guess:
        before, comma, after = text.partition(",")
        if comma and tokens(before) and tokens(after):
            if names.population(fold(after)) >= _CITY and not names.is_surname(fold(before)):
                return PLACE
            if names.is_region(fold(after)):
                return PLACE
            words = tokens(after) + tokens(before)  # "Curie, Marie"
        is_plain = all(map(self.is_ordinary, words))
        if names.population(fold(text)) >= (_CITY if is_plain else 1):
            return PLACE
        is_titled_place = fold(words[0]) in _BEFORE_PLACES and words[1].istitle()
        if is_titled_place and is_plain and not is_everyday(words[-1]):
            return MAYBE_PLACE  # "Lake Superior", "St Ives"
        if _is_species(words) and not self.is_native(words[1]):
            return THING
        if self._has_title(text, words):
            return PERSON
        linking = function_words(self._language) | function_words("en") | _PARTICLES
        content = [word for word in words if word.lower() not in linking and len(word) > 1]
        if re.match(r"(?:[^\W\d]\. ?)+\w\w", text) or (
            words[1] == "the" and words[0].istitle() and not is_everyday(words[0])
        ):
            return MAYBE_PERSON  # "M. Curie", "Akela the wolf"
        if len(content) < 2:
            return self._single(content[0]) if content else THING
        if re.search(r"['’]s ", text) and names.is_given_name(fold(words[0])):
            return UNKNOWN  # "Anna's Hummingbird", "Anna's birthday"
        if (
            is_plain
            and len(content) < len(words)
            and not any(map(self._is_only_a_given_name, words))
            and not _PARTICLES.intersection(words)
        ):
            return THING  # "Black and White"
        return self._landmark(content) or self._name_or_thing(content)

    def _has_title(self, text: str, words: list[str]) -> bool:
        first, rest = fold(words[0]), words[1:]
        if first in _TITLES or first in _RELATIVES:
            return True
        if first in _RANKS or re.match(r"\w\.", text):
            is_named = names.given_name_locales(fold(rest[0])) > 1 or names.is_surname(
                fold(rest[-1])
            )
            return not is_everyday(rest[-1]) and (is_named or not self.is_ordinary(rest[-1]))
        return False

    def _landmark(self, words: list[str]) -> Guess | None:
        others = [word for word in words if fold(word) not in _LANDMARKS]
        if len(others) == len(words) or self._is_only_a_given_name(words[0]):
            return None
        is_named = fold(words[-1]) == "np" or any(
            not self.is_ordinary(word)
            or (is_proper(word) and names.population(fold(word)) >= _CITY)
            for word in others
        )
        return PLACE if is_named else None

    def _name_or_thing(self, words: list[str]) -> Guess:
        """A phrase names a thing when its last word does, unless it reads like a full name."""
        first, last = words[0], words[-1]
        ends_in_thing = is_everyday(last)
        ends_in_name = names.is_surname(fold(last)) or names.given_name_locales(fold(last)) > 1
        if self._is_only_a_given_name(first) and not names.is_region(fold(first)):
            # "Victoria sponge", "Rosa canina"
            may_be_thing = ends_in_thing or (first.istitle() and last.islower())
            return MAYBE_PERSON if may_be_thing and not ends_in_name else PERSON
        if not self.is_ordinary(last):
            if names.population(fold(last)) >= _CITY and not ends_in_name:
                return MAYBE_PLACE
            if ends_in_name or names.is_given_name(fold(last)):
                return MAYBE_PERSON if is_everyday(first) else PERSON
            return UNKNOWN if last.islower() else MAYBE_PERSON
        if len(words) == 2 and _is_plural_surname(last):
            return MAYBE_PERSON  # "Tiger Woods" and "Pine Woods" look alike
        start = self._single(first)
        if (
            _is_adjective(first)
            and not names.given_name_locales(fold(first))
            and self.is_native(last)
        ):
            return THING
        if start.kind == "person" or names.given_name_locales(fold(first)) > 1:
            if ends_in_name and not (ends_in_thing and start == THING):
                return MAYBE_PERSON
            return THING if start == THING else MAYBE_PERSON
        if (
            names.given_name_locales(fold(first))
            and not is_everyday(first)
            and (ends_in_name or not self.is_native(first))
        ):
            return MAYBE_PERSON
        if not all(map(self.is_ordinary, words)):
            is_of_a_place = start == PLACE or _OF_A_PLACE.fullmatch(fold(first))
            is_thing = (ends_in_thing or is_of_a_place) and not ends_in_name
            return THING if is_thing or (ends_in_thing and is_of_a_place) else UNKNOWN
        if not self.is_native(last) and (ends_in_name and is_proper(last)):
            return MAYBE_PERSON
        is_capitalised = len(words) == 2 and not last.islower()
        may_start_name = (
            fold(first) in _RANKS or names.given_name_locales(fold(first)) or _is_nickname(first)
        )
        if (
            is_capitalised
            and not ends_in_thing
            and ((may_start_name and not is_everyday(first)) or self._single(last).kind == "person")
        ):
            return MAYBE_PERSON
        is_surname = fold(last) in names.surnames("en_US") and not ends_in_thing
        return MAYBE_PERSON if is_surname and len(words) == 2 else THING

    def _is_only_a_given_name(self, word: str) -> bool:
        if is_everyday(word) or not names.is_given_name(name := fold(word)):
            return False
        return not self.is_ordinary(word) or names.given_name_locales(name) >= _WIDESPREAD

    def _is_compound(self, name: str) -> bool:
        """Of two ordinary words: "paddleboard"."""
        splits = ((name[:at], name[at:]) for at in range(4, len(name) - 2))
        return any(is_everyday(end) and self.is_native(start) for start, end in splits)


def _is_nickname(word: str) -> bool:
    """As "Pat" and "Dolly" are."""
    name = fold(word)
    return (len(name) <= 3 or name.endswith(("y", "ie"))) and names.is_given_name(name)


def _is_plural_surname(word: str) -> bool:
    name = fold(word)
    return name.endswith("s") and name in names.surnames("en_US") and not name.endswith("ss")


def _is_adjective(word: str) -> bool:
    """A participle, or a word that the English dictionary can compare: red, redder, reddest."""
    lower, forms = word.lower(), dictionary("en")
    if lower.endswith("ed") and forms.get(lower, lower) != lower:
        return True
    stems = (lower, lower.removesuffix("e"), lower + lower[-1], re.sub("y$", "i", lower))
    return any(forms.get(f"{stem}er") and forms.get(f"{stem}est") == lower for stem in stems)


def _is_species(words: list[str]) -> bool:
    genus, epithet = words[:2]
    return bool(
        _GENUS.fullmatch(genus)
        and _EPITHET.fullmatch(epithet)
        and epithet not in _PARTICLES
        and not (names.given_name_locales(fold(genus)) or is_proper(genus) or is_proper(epithet))
        and not names.is_surname(epithet)
        and all(word.islower() for word in words[1:])
    )
