"""Finds words, phrases and codes in the photos' records, through sql/store/catalog/3_terms.sql."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from searchengine.arrays import Array, Columns, distinct
from searchengine.search.caching import remembered
from searchengine.search.found import positions
from searchengine.store.database import listed
from searchengine.store.snapshot import Snapshot
from searchengine.text.inflection import singulars

MAX_PHRASE = 32
"""A longer text is looked for by its first terms."""

_TEXTS_KEPT = 32
_CANDIDATES_LISTED = 200
_NOT_PLAIN = ("keywords", "file")
"""Through its table's cell, a plain search would find a keyword that has been rejected."""
_PLURAL_ENDINGS = [(0, ending) for ending in ("s", "es", "x", "e", "en", "n", "er", "ren")]
_PLURAL_ENDINGS += [(1, "ies"), (1, "ves"), (2, "ves"), (2, "en"), (1, "i"), (1, "e")]
"""The letters that a word loses, and those that it gains."""
_DENIALS = ("not", "non", "nicht", "niet", "pas")


class TextField(NamedTuple):
    name: str
    role: str | None

    @property
    def is_number(self) -> bool:
        """Its value is what the photo is called by."""
        return self.role in ("name", "identifier") or self.name == "identifier"

    @property
    def is_prose(self) -> bool:
        return self.role == "caption" or self.name in ("title", "headline", "caption")


class Occurrences(NamedTuple):
    """A row may come several times."""

    rows: Array
    field_ids: Array
    whole: Array
    """The text is the field's whole value."""

    def take(self, chosen: Array) -> "Occurrences":
        return Occurrences(*(column[chosen] for column in self))


_NOWHERE = Occurrences(np.zeros(0, np.intp), np.zeros(0, np.int32), np.zeros(0, bool))


class FullText:
    def __init__(self, snapshot: Snapshot, row_of: Array) -> None:
        """`row_of` has each image's row at its id."""
        self._snapshot, self._rows_of = snapshot, row_of.take
        self.fields = {
            row["field_id"]: TextField(row["field"], row["role"])
            for row in snapshot.rows("FROM catalog.text_fields")
        }
        self.field_names = sorted(
            {field.name for field in self.fields.values() if field.role not in ("name", "heading")}
        )
        self._captions = self._ids(lambda field: field.role == "caption")
        self.anywhere = remembered(self._anywhere, _TEXTS_KEPT)

    def having(self, found: Occurrences, test: Callable[[TextField], bool]) -> Array:
        """For each occurrence, whether its field passes the test."""
        passes = np.zeros(max(self.fields, default=0) + 1, bool)
        passes[self._ids(test)] = True
        return np.asarray(passes[found.field_ids])

    def in_field(self, name: str, text: str, exact: bool) -> Array:
        """The rising rows whose field has the text. "Not cleared" does not have `cleared`.

        If `exact`, and the text is a whole value of the field, only those with that value.
        """
        field_ids = self._ids(lambda field: field.name == name and field.role != "name")
        terms = self._terms(text)
        found = self._phrase(terms, field_ids, inflected=not exact)
        keys = found["key"]
        if exact and (whole := found["length"] == len(terms)).any():
            keys = keys[whole]
        elif len(keys) and not self.fields[field_ids[0]].is_prose:
            denials = self._postings(self._look_up(_DENIALS).values(), field_ids)["key"]
            keys = keys[~np.isin(keys, np.r_[denials + 1, denials + 2])] if len(denials) else keys
        rows = self._rows_of(keys >> 32)
        return np.asarray(rows[np.diff(rows, prepend=-1) > 0])

    def _anywhere(self, text: str, inflected: bool) -> Occurrences:
        """Where a plain search finds the text."""
        terms = self._terms(text)
        found = self._phrase(terms, self._ids(lambda f: f.role not in _NOT_PLAIN), inflected)
        if not len(found["key"]):
            return self._by_lemma(terms, _NOWHERE) if inflected else _NOWHERE
        each = Occurrences(
            self._rows_of(found["key"] >> 32), found["field_id"], found["length"] == len(terms)
        )
        is_name = self.having(each, lambda field: field.role == "name")
        # A file's name is whole without its extension, too.
        each = each._replace(whole=each.whole | is_name & (found["length"] == len(terms) + 1))
        return self._by_lemma(terms, each) if inflected else each

    def _by_lemma(self, terms: list[str], found: Occurrences) -> Occurrences:
        """With the captions that have another form of a word: "running" for `run`."""
        if len(terms) != 1 or not self._captions:
            return found
        query = "SELECT image_id FROM catalog.caption_terms WHERE term = ?"
        rows = self._rows_of(self._snapshot.columns(query, terms)["image_id"])
        more = rows, np.full(len(rows), self._captions[0], np.int32), np.zeros(len(rows), bool)
        return Occurrences(*map(np.concatenate, zip(found, more, strict=True)))

    def _phrase(self, terms: list[str], field_ids: list[int], inflected: bool) -> Columns:
        """The postings of the first term that the others follow. The rarest are read first."""
        language = self._snapshot.manifest.settings.language
        forms = [_forms(term, language) if inflected else [term] for term in terms[:MAX_PHRASE]]
        known = self._look_up(form for each in forms for form in each)
        steps = [[known[form] for form in each if form in known] for each in forms]
        if not steps or not all(steps):
            return self._postings([], field_ids)
        found: Columns = {}
        for offset in sorted(range(len(steps)), key=lambda n: sum(uses for _, uses in steps[n])):
            among = found["key"] + offset if found else None
            postings = self._postings(steps[offset], field_ids, among)
            postings["key"] -= offset
            kept = positions(postings["key"], found["key"]) >= 0 if found else slice(None)
            found = {name: column[kept] for name, column in (found or postings).items()}
        return found

    def _postings(
        self, terms: Iterable[tuple[int, int]], field_ids: list[int], among: Array | None = None
    ) -> Columns:
        """By rising `key`, which is the image's id and the position. `among` holds such keys."""
        term_ids = [term_id for term_id, _ in terms]
        if not term_ids or not field_ids or (among is not None and not len(among)):
            return {name: np.zeros(0, np.int64) for name in ("key", "field_id", "length")}
        query = "SELECT (image_id::BIGINT << 32) + position AS key, field_id, length "
        query += f"FROM catalog.postings WHERE term_id IN ({listed(term_ids)})"
        if len(field_ids) < len(self.fields):
            query += f" AND field_id IN ({listed(field_ids)})"
        if among is not None:
            # A text that many photos share has the same positions in them all.
            for name, values in ("image_id", among >> 32), ("position", among & 0xFFFFFFFF):
                if len(few := distinct(values)) <= _CANDIDATES_LISTED:
                    query += f" AND {name} IN ({listed(few.tolist())})"
                    break
        found = self._snapshot.columns(query)
        order = np.argsort(found["key"], kind="stable")
        return {name: column[order] for name, column in found.items()}

    def _look_up(self, terms: Iterable[str]) -> dict[str, tuple[int, int]]:
        """Each term that the index has -> its id, and the number of its postings."""
        if not (wanted := list(set(terms))):
            return {}
        query = f"FROM catalog.terms WHERE term IN ({', '.join('?' * len(wanted))})"
        return {r["term"]: (r["term_id"], r["uses"]) for r in self._snapshot.rows(query, wanted)}

    def _terms(self, text: str) -> list[str]:
        if text.isascii():  # As the macros would, which take 4 ms to plan.
            return re.findall("[a-z0-9]+", text.lower())
        query = "SELECT catalog.terms_of(folded) FROM (SELECT catalog.folded(?) AS folded)"
        return list(self._snapshot.value(query, [text]))

    def _ids(self, test: Callable[[TextField], bool]) -> list[int]:
        return [field_id for field_id, field in self.fields.items() if test(field)]


@lru_cache(1024)
def _forms(term: str, language: str) -> list[str]:
    """The term, its singular and its regular plurals."""
    if not term.isalpha() or len(term) < 3:
        return [term]
    guessed = [term[: len(term) - cut] + ending for cut, ending in _PLURAL_ENDINGS]
    plurals = [form for form in guessed if term in singulars(form, language)]
    return list(dict.fromkeys([term, *singulars(term, language), *plurals]))
