"""What a word may be taken for."""

from typing import NamedTuple

from searchengine.text.words import Kind


class Guess(NamedTuple):
    kind: Kind
    in_doubt: bool = False


THING, PERSON, PLACE = Guess("thing"), Guess("person"), Guess("place")
UNKNOWN = Guess("thing", True)
MAYBE_PERSON, MAYBE_PLACE = Guess("person", True), Guess("place", True)
