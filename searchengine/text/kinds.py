"""Decides which words are things, which may be predicted, and which are names, dates or tags.

A mistake costs either way: a name learned as a thing ends up on strangers' photos, and a thing
taken for a name is never learned. So a word that could be either is left in doubt, for a person
to settle. The evidence is its spelling, where its sources put it, and the rest of the vocabulary.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from searchengine.text import proper_names as names
from searchengine.text.common_words import foreign_words, is_everyday
from searchengine.text.guesses import (
    MAYBE_PERSON,
    MAYBE_PLACE,
    PERSON,
    PLACE,
    THING,
    UNKNOWN,
    Guess,
)
from searchengine.text.inflection import fold, without_full_stop
from searchengine.text.looks import TOWN, Looks, tokens
from searchengine.text.tags import tag_kind
from searchengine.text.wordlists import language_code, plain, word_list
from searchengine.text.words import Kind, word_key

# An ordinary word is a name only if this share of its uses say so: one friend called Rose must
# not stop a botanist's roses from being learned.
_HINT_SHARE = 0.25
_LOWER_CASE_SHARE = 0.8
_ENOUGH_WORDS = 10
"""To tell a collection's habits from."""


@dataclass(frozen=True)
class WordUse:
    text: str  # the commonest spelling, with its capitals
    uses: int = 1
    hints: Mapping[Kind, int] = field(default_factory=dict)
    """How many uses were in a field for that kind, such as a face's name."""
    branches: Mapping[Kind, int] = field(default_factory=dict)
    """How many were under a heading such as People, which holds things as well as names."""


class Evidence(NamedTuple):
    """All that a word's kind depends on, apart from the language."""

    text: str
    hint: Kind | None = None
    hint_is_usual: bool = False
    hint_is_branch: bool = False
    stands_out: bool = False
    """It has a capital in a collection that writes its words without."""
    has_chosen_capital: bool = False
    """It has one in a collection that does not give every word a capital."""
    has_both_numbers: bool = False


def classify(words: Sequence[WordUse], language: str = "en", quick: bool = False) -> list[Guess]:
    """The kind of each word of a vocabulary. If `quick`, foreign words stay in doubt."""
    return decide(gather_evidence(words), language, quick)


def gather_evidence(words: Sequence[WordUse]) -> list[Evidence]:
    cased = [word.text for word in words if word.text[:1].lower() != word.text[:1].upper()]
    lower = sum(text[0].islower() for text in cased)
    writes_lower_case = lower >= max(_ENOUGH_WORDS, _LOWER_CASE_SHARE * len(cased))
    mixes_cases = lower >= max(_ENOUGH_WORDS, (1 - _LOWER_CASE_SHARE) * len(cased))
    keys = {word_key(word.text) for word in words}
    paired = {each for key in keys if f"{key}s" in keys for each in (key, f"{key}s")}
    return [
        Evidence(
            without_full_stop(word.text),
            *_hint(word),
            stands_out=writes_lower_case and word.text.istitle(),
            has_chosen_capital=mixes_cases and word.text.istitle(),
            has_both_numbers=word_key(word.text) in paired,
        )
        for word in words
    ]


def decide(
    words: Sequence[Evidence], language: str, quick: bool = False, trusting: bool = False
) -> list[Guess]:
    """If `trusting`, a word in lower case is a thing unless it is surely a person or a tag."""
    looks = Looks(language := language_code(language))
    guesses = [_decide_at_home(word, language) for word in words]
    for n, word in enumerate(words if trusting else ()):
        may_be_thing = guesses[n].kind in ("thing", "person", "place") and guesses[n] != PERSON
        if may_be_thing and word.text.islower() and not word.hint:
            guesses[n] = THING
    if quick:
        return guesses
    unsure = [n for n, word in enumerate(words) if _may_be_foreign(word, guesses[n], looks)]
    strange = {part.lower() for n in unsure for part in tokens(words[n].text)}
    looks = Looks(language, foreign_words([w for w in strange if not looks.is_native(w)], language))
    for n in unsure:
        guesses[n] = _decide(words[n], looks)
    unknown = [n for n in unsure if guesses[n] == UNKNOWN and words[n].text.islower()]
    # The collection is in a language that was not given, so a word's absence means nothing.
    if len(unknown) >= max(_ENOUGH_WORDS, len(words) / 3):
        for n in unknown:
            guesses[n] = THING
    return guesses


def _hint(word: WordUse) -> tuple[Kind | None, bool, bool]:
    if not (hints := word.hints or word.branches):
        return None, False, False
    kind = max(hints, key=lambda kind: (hints[kind], kind == "person"))
    uses = word.hints.get(kind, 0) + word.branches.get(kind, 0)
    return kind, uses >= _HINT_SHARE * word.uses, not word.hints


def _may_be_foreign(word: Evidence, guess: Guess, looks: Looks) -> bool:
    """Whether other languages' dictionaries are worth loading for it."""
    if guess.kind not in ("thing", "person", "place") or guess == THING:
        return False
    if (word.hint and not word.hint_is_branch) or all(map(looks.is_native, tokens(word.text))):
        return False
    if guess == PLACE:
        return not (word.text.isascii() and names.is_region(fold(word.text)))
    return True


@lru_cache(maxsize=1 << 17)
def _decide_at_home(word: Evidence, language: str) -> Guess:
    """Remembered, since an imported thesaurus is asked about after each rule until a publish."""
    return _decide(word, Looks(language))


def _decide(word: Evidence, looks: Looks) -> Guess:
    if word.hint == "thing" and word.hint_is_usual:
        return THING
    if word.hint and plain(word.text) in word_list("capitalised_things"):
        return THING
    if word.hint and word.hint_is_usual and not word.hint_is_branch:
        return Guess(word.hint)
    if tag := tag_kind(word.text):
        return Guess(word.hint if word.hint and word.hint_is_usual else tag)
    look = looks.guess(word.text)
    if word.hint in (None, "thing"):
        return _in_its_collection(word, look)
    if look != THING:
        return Guess(word.hint) if word.hint_is_usual or look.in_doubt else look
    return _under_heading(word) if word.hint_is_usual else THING


def _in_its_collection(word: Evidence, look: Guess) -> Guess:
    if look == UNKNOWN and word.has_both_numbers:
        return THING
    if look != THING or word.has_both_numbers:
        return look
    name = fold(word.text)
    if word.has_chosen_capital and not is_everyday(name) and names.is_given_name(name):
        return MAYBE_PERSON
    if word.stands_out:
        if names.given_name_locales(name) or (names.is_surname(name) and not is_everyday(name)):
            return MAYBE_PERSON
        if names.population(name) >= TOWN and not is_everyday(name):
            return MAYBE_PLACE
    return look


def _under_heading(word: Evidence) -> Guess:
    """For an ordinary word: `People|cyclist` is a thing, and `People|Rose` is not."""
    name, parts = fold(word.text), tokens(word.text)
    if word.hint == "workflow":
        return Guess("workflow", in_doubt=is_everyday(name))
    if word.text.islower() or not parts:
        return THING
    if word.hint == "person":
        if names.given_name_locales(fold(parts[0])):
            return PERSON
        is_name = names.is_given_name(fold(parts[0])) or names.is_surname(fold(parts[-1]))
        return MAYBE_PERSON if is_name else THING
    if word.hint == "place":
        if names.population(name) >= TOWN:
            return MAYBE_PLACE if is_everyday(name) else PLACE
        return MAYBE_PLACE if len(parts) > 1 and not is_everyday(name) else THING
    return THING
