"""Keywords as people wrote them, and when two spellings are one word."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

Kind = Literal["thing", "person", "place", "date", "workflow"]

# Exported predictions sit under this branch, and each carries the mark as well, because photo
# programs flatten hierarchies. Neither is ever read as a keyword.
PREDICTED_BRANCH = "Predicted by searchengine"
PREDICTED_MARK = " (predicted)"
IPTC_KEYWORD_BYTES = 64
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")  # Thai, Japanese, Chinese

# What the top of a hierarchy, or a table's column, says about the words under it.
_HEADINGS: dict[Kind, str] = {
    "person": "people person persons who names faces family friends pets personen personnes "
    "personas persone pessoas personer mensen osoby lidé люди 人物",
    "place": "places place locations location where geography countries country cities city "
    "orte ort lieux lieu lugares lugar luoghi locais plaatsen platser steder miejsca místa "
    "места 場所 地点",
    "date": "when dates date years year datum jahre années fechas",
    "workflow": "workflow status darktable collections albums projects clients jobs "
    "photographers copyright cameras lenses rating",
}
_HEADING_KINDS = {name: kind for kind, names in _HEADINGS.items() for name in names.split()}
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(frozen=True, slots=True)
class Keyword:
    text: str
    kind: Kind | None = None  # None: the source gave no hint
    parents: tuple[str, ...] = field(default=(), compare=False)
    """The words directly above it in the source's hierarchies."""
    source: str | None = field(default=None, compare=False)
    """It is "correction" for a word that our own export wrote there."""


def tidy(text: str) -> str:
    """The text composed, with single spaces and no control characters."""
    visible = text if text.isprintable() else _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


@lru_cache(maxsize=1 << 18)
def word_key(text: str) -> str:
    """Equal for spellings that differ only by case or Unicode form. Accents count."""
    if text.isascii():
        return tidy(text).lower()
    folded = unicodedata.normalize("NFKC", tidy(text)).casefold()
    # Folding the Turkish İ leaves its dot on top of the i's own.
    return unicodedata.normalize("NFKC", folded.replace("i\u0307", "i").replace("’", "'"))


def is_exported_prediction(text: str) -> bool:
    key = word_key(text)
    return key == PREDICTED_BRANCH.casefold() or PREDICTED_MARK in key


def marked_as_predicted(word: str) -> str:
    """In a form that no program will part from its mark, at a separator or at IPTC's limit."""
    room = IPTC_KEYWORD_BYTES - len(PREDICTED_MARK)
    whole = re.sub(r"[;,|/]", " ", word).encode()[:room].decode(errors="ignore")
    return tidy(whole) + PREDICTED_MARK


def path_keywords(path: Sequence[str], kind: Kind | None = None) -> list[Keyword]:
    """A keyword for each level of a hierarchy, so that a parent finds its children."""
    names = [name for name in map(tidy, path) if name]
    if any(map(is_exported_prediction, names)):
        return []
    keywords = []
    for level, name in enumerate(names):
        keywords.append(Keyword(name, kind, (names[level - 1],) if level else ()))
        kind = kind or heading_kind(name)
    return keywords


def heading_kind(name: str) -> Kind | None:
    """The kind of the words that are usually kept under this one."""
    # Controlled vocabularies decorate their headings: "~WHO", "[Places]", "2 WHERE".
    return _HEADING_KINDS.get(word_key(name).strip("~[]_#*.- 0123456789"))


def merged(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Each word once, in its first spelling, with all that its repeats say of it."""
    found: dict[str, Keyword] = {}
    for keyword in keywords:
        key = word_key(keyword.text)
        if first := found.get(key):
            parents = tuple(dict.fromkeys(first.parents + keyword.parents))
            keyword = Keyword(first.text, first.kind or keyword.kind, parents, first.source)
        found[key] = keyword
    return tuple(found.values())
