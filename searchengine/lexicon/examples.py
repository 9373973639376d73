"""What the lexicon learns from and what it is asked about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, ranges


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
class Examples:
    """A collection and all that people have said of it. Words are columns; photos are rows."""

    photos: Pictures
    present: Array
    """(photos,) bool: still in the collection. No other row may be learned from."""
    word_ids: Array
    """(words,): the words that may be predicted."""
    keywords: csr_array
    """(photos, words) bool: somebody said that the word is there."""
    keyworded: Array
    """(photos,) bool: keyworded as a whole, so a word that it lacks counts against that word.

    A photo with only a confirmed word has that entry in `keywords` and is False here.
    """
    rejections: csr_array
    """(photos, words) bool: somebody said that the word is not there."""
    named_regions: Array
    """(labels, 2): a row of `photos.region_vectors` and a word's column."""
    shoots: Array
    """(photos,) int: photos of one folder and capture day share a number."""

    @cached_property
    def taught(self) -> Array:
        """The rows of the photos in the collection that have any word."""
        return np.flatnonzero(self.present & (np.diff(self.keywords.indptr) > 0))

    @cached_property
    def known(self) -> Array:
        """Those, and the photos that have only had a word rejected."""
        rejected = np.flatnonzero(self.present & (np.diff(self.rejections.indptr) > 0))
        return np.union1d(self.taught, rejected)
