"""Reads the lists of photos for a word, a caption term or a filter, and keeps the latest.

Images are rows, in order of id.
"""

import re
import threading
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from searchengine.arrays import Array, ranges
from searchengine.lexicon.predict import STORED_FROM, Predictions, predict_words
from searchengine.resources import sql
from searchengine.search.filters import Filter
from searchengine.search.reading import PLACES
from searchengine.search.syntax import QueryError
from searchengine.search.vocabulary import Word
from searchengine.store.snapshot import Snapshot
from searchengine.text.words import word_key

if TYPE_CHECKING:
    from searchengine.search.descriptions import Describer

SOURCES = ("file", "table", "folder", "caption", "correction")
MAX_SCORED_AFRESH = 100_000
"""About a minute's work."""

_SCORES_KEPT = 20_000_000
_LISTS_KEPT = 64


class Said(NamedTuple):
    """The rows of which people said that a word is there, and those where it is not."""

    given: Array
    sources: Array
    rejected: Array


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
        self.stored = lru_cache(_LISTS_KEPT)(self._stored)
        self.captioned = lru_cache(_LISTS_KEPT)(self._captioned)
        self._said = lru_cache(_LISTS_KEPT)(self._read_said)
        self._filtered = lru_cache(8)(self._read_filtered)
        self._named = lru_cache(1)(self._read_named)
        self._has_captions = bool(snapshot.value("SELECT count(*) FROM catalog.caption_terms"))
        self._scoring = threading.Lock()
        self._scored: dict[int, Predictions] = {}

    def rows_of(self, image_ids: Array) -> Array:
        return np.searchsorted(self.image_ids, image_ids)

    def rows_showing(self, pictures: Array) -> tuple[Array, Array]:
        """The rising rows of all copies of the pictures, and each one's place among those given."""
        by_picture, starts = self._copies
        first, last = starts[pictures], starts[pictures + 1]
        rows = by_picture[ranges(first, last)]
        order = np.argsort(rows, kind="stable")
        return rows[order], np.arange(len(pictures)).repeat(last - first)[order]

    @cached_property
    def _copies(self) -> tuple[Array, Array]:
        """The rows in order of picture, and where each picture's begin."""
        counts = np.bincount(self.pictures + 1, minlength=self.picture_count + 1)
        return np.argsort(self.pictures, kind="stable"), counts.cumsum()

    def said(self, word_id: int) -> Said:
        return self._said(word_id, self.snapshot.corrections_version)

    def filtered(self, wanted: Filter) -> Array:
        return self._filtered(wanted, self.snapshot.corrections_version)

    def named_regions(self) -> dict[tuple[int, str], int]:
        """(image_id, word) -> the largest region that a person gave that name."""
        return self._named(self.snapshot.corrections_version)

    def described(self, text: str) -> Array:
        """For each row, by how much the text model finds it to pass for `text`; NaN for none."""
        return np.append(self._describer.margins(text), np.float32("nan"))[self.pictures]

    @cached_property
    def _describer(self) -> "Describer":
        from searchengine.search.descriptions import Describer

        return Describer(self.snapshot)

    def placed(self, word: Word, place: str) -> Array:
        """The rows where the word's regions have that place or size; people's names come first."""
        query = f"SELECT picture_id FROM internal.predictions WHERE word_id = ? AND {PLACES[place]}"
        pictures = self.snapshot.columns(query, [word.model_word_id])["picture_id"]
        rows = self.rows_showing(pictures)[0]
        if not any(name == word.word for _, name in self.named_regions()):
            return rows
        query = f"SELECT image_id, {PLACES[place]} AS fits FROM ({sql('search/places')})"
        named = self.snapshot.columns(query, [word.word_id])
        overruled = self.rows_of(named["image_id"])
        return np.union1d(np.setdiff1d(rows, overruled), overruled[named["fits"]])

    def scored_afresh(self, model_word_id: int, rows: Array | None) -> Predictions:
        """The model's word for every picture, or at least for those of `rows`."""
        if rows is None or self.picture_count <= MAX_SCORED_AFRESH:
            rows = self.rows
        pictures = np.setdiff1d(self.pictures[rows], [-1])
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

    def _stored(self, model_word_id: int) -> Predictions:
        found = self.snapshot.columns(
            f"SELECT {', '.join(Predictions._fields)} FROM internal.predictions WHERE word_id = ?",
            [model_word_id],
        )
        # Segments come in order and are sorted, so this costs one pass.
        order = np.argsort(found["picture_id"], kind="stable")
        return Predictions(**{name: column[order] for name, column in found.items()})

    def _read_said(self, word_id: int, _corrections_version: int) -> Said:
        found = self.snapshot.columns(
            "SELECT image_id, list_position($sources, source)::UTINYINT AS source FROM ("
            "SELECT image_id, source FROM keywords WHERE word_id = $word UNION ALL "
            "SELECT image_id, 'rejected' FROM rejections WHERE word_id = $word)",
            {"word": word_id, "sources": [*SOURCES, "rejected"]},
        )
        order = np.argsort(found["image_id"], kind="stable")
        rows, sources = self.rows_of(found["image_id"][order]), found["source"][order] - 1
        given = sources < len(SOURCES)
        return Said(rows[given], sources[given], rows[~given])

    def _read_named(self, corrections_version: int) -> dict[tuple[int, str], int]:
        query = "SELECT image_id, word, min(region_id) AS first FROM region_labels "
        query += "JOIN words USING (word_id) GROUP BY ALL"
        rows = self.snapshot.rows(query) if corrections_version else []
        return {(row["image_id"], row["word"]): row["first"] for row in rows}

    def _captioned(self, text: str) -> Array:
        """The rows whose caption has this word, or these words together."""
        phrase = word_key(text).strip(".,;:!?")
        if not self._has_captions or not phrase:
            return np.zeros(0, np.intp)
        parameters = {
            "term": max(re.findall(r"\w+", phrase) or [phrase], key=len),
            "phrase": phrase,
        }
        found = self.snapshot.columns(sql("search/captions"), parameters)
        return np.unique(self.rows_of(found["image_id"]))

    def _read_filtered(self, wanted: Filter, _corrections_version: int) -> Array:
        query = f"SELECT row FROM catalog.images WHERE {wanted.condition}"
        rows = self.snapshot.columns(query, list(wanted.parameters))["row"]
        return np.sort(rows, kind="stable")
