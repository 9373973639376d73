"""The fields of a catalogue record: a table's columns, and a photo's title, creator and rights."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from searchengine.text.words import tidy

Role = Literal["file", "keywords", "caption", "date", "identifier"]

_MAX_HEADING = 200
_URI = re.compile(r"https?://\S+[/#](?=[^\s/#])")


class Field(NamedTuple):
    name: str
    value: str
    role: Role | None = None  # what else its column was taken for
    private: bool = False


def short_heading(heading: str) -> str:
    """The last part of a heading that is a URI: `title` for `http://purl.org/dc/terms/title`."""
    return _URI.sub("", heading)


@lru_cache(maxsize=4096)
def field_name(heading: str) -> str:
    """`Credit Line` is `credit_line`."""
    lower = (
        unicodedata.normalize("NFKC", tidy(short_heading(heading[:_MAX_HEADING])))
        .replace("İ", "i")
        .lower()
    )
    # Vowel signs, in the scripts that have them, are marks and not letters.
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in lower)
    return "_".join("".join(kept).split())
