"""Reads the lists of photos for a word, a place or a filter, and keeps the latest.

Images are rows, in order of id.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from searchengine import ids
from searchengine.arrays import Array, Columns, distinct, ranges
from searchengine.lexicon.predict import STORED_FROM, Predictions, predict_words
from searchengine.resources import sql
from searchengine.search.caching import remembered
from searchengine.search.filters import Filter
from searchengine.search.fulltext import FullText
from searchengine.search.syntax import QueryError
from searchengine.search.terms import PLACES
from searchengine.store.database import listed
from searchengine.store.snapshot import Snapshot

if TYPE_CHECKING:
    from searchengine.search.descriptions import Describer

SOURCES = ("file", "table", "folder", "caption", "correction")
MAX_SCORED_AFRESH = 100_000
"""About a minute's work."""

_SCORES_KEPT = 20_000_000
_LISTS_KEPT = 64
_FILTERS_KEPT = 64
"""More than a page's facets use."""

T = TypeVar("T")


class Labels(NamedTuple):
    """The rows of which people said that a word is there, and those where it is not."""

    given: Array
    sources: Array
    rejected: Array


class Guesses(NamedTuple):
    """The model's predictions of some words, a row an image and word, in no order."""

    rows: Array
    word_id: Array
    probability: Array
    score: Array
    region: Array
    found: Array
    """It passes its word's cut-off."""

    def take(self, chosen: Array) -> "Guesses":
        return Guesses(*(column[chosen] for column in self))


class Postings:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        images = snapshot.columns(
            "SELECT image_id, coalesce(picture_id, -1) AS picture_id FROM images ORDER BY image_id"
        )
        self.image_ids: Array = images["image_id"]
        self.pictures: Array = images["picture_id"].astype(np.intp)
        """-1 for an image without an analysis."""
        self.rows = np.arange(len(self.pictures))
        self.picture_count = snapshot.manifest.picture_count
        self._row_of = np.full(self.image_ids.max(initial=0) + 1, -1)
        self._row_of[self.image_ids] = self.rows
        self.text = FullText(snapshot, self._row_of)
        self.ranks = remembered(self._ranks, 3)
        self._kept = remembered(self._read, _LISTS_KEPT)
        self._filtered = remembered(self._read_filtered, _FILTERS_KEPT)
        self._scoring = threading.Lock()
        self._scored: dict[int, Predictions] = {}

    def has(self, image_id: int) -> bool:
        return 0 <= image_id < len(self._row_of) and bool(self._row_of[image_id] >= 0)

    def rows_of(self, image_ids: Array) -> Array:
        return np.asarray(self._row_of[image_ids])

    def pictures_of(self, rows: Array) -> Array:
        """Their rising ids, each once."""
        pictures = self.pictures[rows]
        return distinct(pictures[pictures >= 0])

    def rows_showing(self, pictures: Array) -> tuple[Array, Array]:
        """The rising rows of all copies of the pictures, and each one's place among those given."""
        rows, at = self._copies_of(pictures)
        order = np.argsort(rows, kind="stable")
        return rows[order], at[order]

    @cached_property
    def shown_pictures(self) -> Array:
        """The rising ids of the pictures that some image has."""
        return np.flatnonzero(np.diff(self._copies[1]))

    def labels(self, word_id: int, broad: bool = True) -> Labels:
        """Those of the word and of every narrower one. It is quicker if known not to be `broad`."""
        return self._until_corrected(Postings._read_labels, word_id, broad)

    def keyworded(self, word_ids: Sequence[int]) -> Columns:
        """The `rows` that have any of the words themselves, each with `word_id` and `source`."""
        return self._until_corrected(Postings._read_keyworded, tuple(word_ids))

    def guesses(self, word_ids: Sequence[int], only_found: bool = False) -> Guesses:
        """The stored ones that nobody has rejected."""
        return self._until_corrected(Postings._read_guesses, tuple(word_ids), only_found)

    def done(self) -> Array:
        return self._until_corrected(Postings._read_rows, "SELECT image_id FROM done")

    def undated(self) -> Array:
        return self.filtered(Filter("", "SELECT image_id FROM images WHERE date_from IS NULL"))

    def filtered(self, wanted: Filter) -> Array:
        return self._filtered(wanted, self.snapshot.corrections_version if wanted.is_state else 0)

    def placed(self, word_ids: Sequence[int], place: str) -> Array:
        """The rows where the regions of any of the words have that place or size."""
        query = f"SELECT image_id FROM places WHERE word_id IN ({listed(word_ids)})"
        return self._until_corrected(Postings._read_rows, f"{query} AND {PLACES[place]}")

    def named_regions(self) -> dict[tuple[int, str], int]:
        """(image_id, word) -> the largest region that a person gave that name."""
        return self._until_corrected(Postings._read_named)[0]

    def region_names(self) -> dict[int, str]:
        """region_id -> the name that a person gave it."""
        return self._until_corrected(Postings._read_named)[1]

    @cached_property
    def describer(self) -> "Describer":
        from searchengine.search.descriptions import Describer

        return Describer(self.snapshot, self.shown_pictures)

    def described_at(self, text: str, rows: Array, place: str) -> Array:
        """Those of the rows where the regions that show a description have that place or size."""
        if len(rows) > MAX_SCORED_AFRESH:
            raise QueryError(
                f"A description's place is worked out afresh, for up to {MAX_SCORED_AFRESH:,} "
                "photos; narrow the search by folder or date."
            )
        pictures, regions = self.describer.regions(text, self.pictures_of(rows))
        query = f"SELECT picture_id FROM ({sql('search/described_places')}) WHERE {PLACES[place]}"
        parameters = {"pictures": pictures.tolist(), "regions": regions.tolist()}
        return self.rows_showing(self.snapshot.columns(query, parameters)["picture_id"])[0]

    def scored_afresh(self, model_word_id: int, rows: Array | None) -> Predictions:
        """The model's word for every picture, or at least for those of `rows`."""
        if rows is None or self.picture_count <= MAX_SCORED_AFRESH:
            rows = self.rows
        pictures = self.pictures_of(rows)
        if len(pictures) > MAX_SCORED_AFRESH:
            raise QueryError(
                f"Probabilities under {STORED_FROM} are worked out afresh, for up to "
                f"{MAX_SCORED_AFRESH:,} photos; narrow the search by folder or date."
            )
        with self._scoring:
            kept = self._scored.get(model_word_id)
            if kept is None or not np.array_equal(kept.picture_id, pictures):
                # One pass gives every word, so keep as many of the neighbours as fit.
                model = self.snapshot.model
                assert model is not None
                width = _SCORES_KEPT // max(len(pictures), 1)
                first = int(np.argmax(model.word_ids == model_word_id)) // width * width
                columns = np.arange(len(model.word_ids))[first : first + width]
                self._scored = predict_words(model, self.snapshot.pictures, pictures, columns)
            return self._scored[model_word_id]

    def _until_corrected(self, read: Callable[..., T], *arguments: object) -> T:
        kept: T = self._kept(read, self.snapshot.corrections_version, *arguments)
        return kept

    def _read(self, read: Callable[..., Any], _corrections_version: int, *arguments: object) -> Any:
        return read(self, *arguments)

    def _copies_of(self, pictures: Array) -> tuple[Array, Array]:
        by_picture, starts = self._copies
        first, last = starts[pictures], starts[pictures + 1]
        return by_picture[ranges(first, last)], np.arange(len(pictures)).repeat(last - first)

    @cached_property
    def _copies(self) -> tuple[Array, Array]:
        """The rows in order of picture, and where each picture's begin."""
        counts = np.bincount(self.pictures + 1, minlength=self.picture_count + 1)
        return np.argsort(self.pictures, kind="stable"), counts.cumsum()

    def _ranks(self, column: str) -> Array:
        """Each row's place in an order of `catalog.names`."""
        found = self.snapshot.columns(f"SELECT image_id, {column} FROM catalog.names")
        ranks = np.empty(len(self.rows), np.int32)
        ranks[self.rows_of(found["image_id"])] = found[column]
        return ranks

    def _read_rows(self, query: str, parameters: object = None) -> Array:
        rows = self.rows_of(self.snapshot.columns(query, parameters)["image_id"])
        return distinct(rows)

    def _read_labels(self, word_id: int, broad: bool) -> Labels:
        table = "internal.training_keywords" if broad else "keywords"
        query = f"SELECT image_id, {_SOURCE_NUMBER} FROM {table} WHERE word_id = {word_id:d}"
        found = self.snapshot.columns(query)
        order = np.argsort(found["image_id"], kind="stable")
        rejections = self._rejections()
        rejected = np.sort(rejections["rows"][rejections["word_id"] == word_id])
        return Labels(self.rows_of(found["image_id"][order]), found["source"][order], rejected)

    def _read_keyworded(self, word_ids: tuple[int, ...]) -> Columns:
        found = self.snapshot.columns(
            f"SELECT image_id, word_id, {_SOURCE_NUMBER} FROM keywords "
            f"WHERE word_id IN ({listed(word_ids)})"
        )
        return found | {"rows": self.rows_of(found["image_id"])}

    def _read_guesses(self, word_ids: tuple[int, ...], only_found: bool) -> Guesses:
        found = self.snapshot.columns(
            f"SELECT picture_id, {', '.join(Guesses._fields[1:])} FROM internal.word_predictions "
            f"WHERE word_id IN ({listed(word_ids)}){' AND found' * only_found}"
        )
        rows, at = self._copies_of(found["picture_id"])
        return self.unrejected(Guesses(rows, *(found[name][at] for name in Guesses._fields[1:])))

    def unrejected(self, guesses: Guesses) -> Guesses:
        rejections = self._rejections()
        suspects = np.flatnonzero(np.isin(guesses.rows, rejections["rows"], kind="table"))
        if not len(suspects):
            return guesses
        pairs = (guesses.rows[suspects] << 32) + guesses.word_id[suspects]
        kept = np.ones(len(guesses.rows), bool)
        kept[suspects] = ~np.isin(pairs, (rejections["rows"] << 32) + rejections["word_id"])
        return guesses.take(kept)

    def _rejections(self) -> Columns:
        return self._until_corrected(Postings._read_rejections)

    def _read_rejections(self) -> Columns:
        found = self.snapshot.columns("SELECT image_id, word_id FROM rejections")
        return found | {"rows": self.rows_of(found["image_id"])}

    def _read_named(self) -> tuple[dict[tuple[int, str], int], dict[int, str]]:
        query = "SELECT region_id, word FROM region_labels JOIN internal.words USING (word_id) "
        query += "ORDER BY region_id DESC"
        rows = self.snapshot.rows(query) if self.snapshot.corrections_version else []
        names = {row["region_id"]: row["word"] for row in rows}
        return {(ids.image_of(region), word): region for region, word in names.items()}, names

    def _read_filtered(self, wanted: Filter, _corrections_version: int) -> Array:
        parts = [self._read_rows(wanted.query, list(wanted.parameters))] if wanted.query else []
        if wanted.field:
            parts.append(self.text.in_field(wanted.field, wanted.value, wanted.exact))
        return parts[0] if len(parts) == 1 else distinct(np.concatenate(parts))


_SOURCE_NUMBER = f"(list_position({list(SOURCES)}, source) - 1)::UTINYINT AS source"
