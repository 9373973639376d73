"""What the lexicon learns from and what it is asked about."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, ranges

_BATCH_PHOTOS = 1000
_BATCH_CELLS = 250_000
"""Photos times words."""


@dataclass(frozen=True)
class Pictures:
    """Analysed pictures. The arrays may be memory maps of a million: `take` a batch to work on."""

    picture_ids: Array
    """(photos,), rising; -1 for a picture from outside the index."""
    photo_vectors: Array
    """(photos, dimensions), as stored."""
    region_starts: Array
    """(photos + 1,): photo n has regions `region_starts[n]:region_starts[n + 1]`."""
    region_areas: Array
    """(regions,)"""
    region_vectors: Array
    """(regions, dimensions), as stored. Ready-made blobs are one column of their numbers."""
    text_vectors: Array | None = None
    """(photos, dimensions) in the text model's space, as `vision.packing` stores them."""
    region_text_vectors: Array | None = None
    """(regions, dimensions), likewise. Both are None without the text model."""

    def __len__(self) -> int:
        return len(self.picture_ids)

    @property
    def region_photos(self) -> Array:
        """(regions,): the row of each region's photo."""
        return np.repeat(np.arange(len(self)), np.diff(self.region_starts))

    def regions_of(self, rows: Array) -> Array:
        return ranges(self.region_starts[rows], self.region_starts[rows + 1])

    def batches(self, rows: Array, words: int) -> Iterator["Pictures"]:
        """These rows, in batches whose (regions, words) arrays stay near 16 MB."""
        size = int(np.clip(_BATCH_CELLS // max(words, 1), 1, _BATCH_PHOTOS))
        for start in range(0, len(rows), size):
            yield self.take(rows[start : start + size])

    def by_photo(self, reduce: Callable[..., Array], values: Array) -> Array:
        """(photos, words): such as `np.max` of each photo's rows of (regions, words) values."""
        # `reduceat` is eight times slower.
        own = np.split(values, self.region_starts[1:-1])
        return np.stack([reduce(each, axis=0) for each in own])

    def take(self, rows: Array) -> "Pictures":
        regions = self.regions_of(rows)
        counts = self.region_starts[rows + 1] - self.region_starts[rows]
        return Pictures(
            picture_ids=self.picture_ids[rows],
            photo_vectors=self.photo_vectors[rows],
            region_starts=np.concatenate([[0], np.cumsum(counts)]),
            region_areas=self.region_areas[regions],
            region_vectors=self.region_vectors[regions],
            text_vectors=_rows(self.text_vectors, rows),
            region_text_vectors=_rows(self.region_text_vectors, regions),
        )


def _rows(vectors: Array | None, rows: Array) -> Array | None:
    return None if vectors is None else vectors[rows]


@dataclass(frozen=True)
class TrainingSet:
    """A collection and all that people have said of it. Words are columns; photos are rows."""

    pictures: Pictures
    present: Array
    """(photos,) bool: still in the collection. No other row may be learned from."""
    word_ids: Array
    """(words,): the words that may be predicted."""
    keywords: csr_array
    """(photos, words) bool: somebody said that the word is there."""
    rejections: csr_array
    """(photos, words) bool: somebody said that the word is not there."""
    keyworded: Array
    """(photos,) bool: keyworded as a whole, so a word that it lacks is probably absent.

    A photo with only a confirmed word has that entry in `keywords` and is False here.
    """
    done: Array
    """(photos,) bool: keyworded and marked as complete, so a word that it lacks is absent."""
    filed: Array
    """(photos,) bool: has only its folder's words, and so probably lacks other folders'."""
    named_regions: Array
    """(labels, 2): a row of `pictures.region_vectors` and a word's column."""
    shoots: Array
    """(photos,) int: photos of one folder and capture day share a number."""
    word_vectors: Array | None = None
    """(words, dimensions) from the text model, if the pictures have vectors from it too."""
    background_vectors: Array | None = None
    """The same for `text_model.BACKGROUND`."""

    @cached_property
    def with_words(self) -> Array:
        """The rows of the photos in the collection that have any word."""
        return np.flatnonzero(self.present & (np.diff(self.keywords.indptr) > 0))

    @cached_property
    def labelled(self) -> Array:
        """Those, and the photos of which people have only said what they lack."""
        lacking = self.done | (np.diff(self.rejections.indptr) > 0)
        return np.union1d(self.with_words, np.flatnonzero(self.present & lacking))

    def coverage(self, rows: Array) -> tuple[Array, Array]:
        """(rows, words) each: how far people would have given the word if they had seen it, from
        0 to 1; and whether it is surely absent unless given."""
        by_keyworders, by_folders = self._habits
        keyworded, filed = self.keyworded[rows, None], self.filed[rows, None]
        surely = self.rejections[rows].toarray() | self.done[rows, None]
        return np.maximum(keyworded * by_keyworders, filed * by_folders), surely

    @cached_property
    def _habits(self) -> list[Array]:
        """That people leave out a word which they have used once says nothing. So a first example
        takes nothing from what the text model finds."""
        kinds = (self.keyworded & self.present, self.filed & self.present)
        uses = (self.keywords[np.flatnonzero(kind)].sum(axis=0) for kind in kinds)
        return [-np.expm1(-np.maximum(each - 1, 0) / 2, dtype=np.float32) for each in uses]
