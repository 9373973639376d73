"""What a model says of a batch of photos."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.lexicon.examples import Pictures

UNNAMED = -1


@dataclass(frozen=True)
class Annotations:
    """Words are the model's columns; photos and regions are the batch's rows."""

    scores: Array
    """(photos, words) float32: raw scores. Within a word, probability never falls as they rise."""
    probabilities: Array
    """(photos, words) float32: how likely people are to give the photo that word."""
    priorities: Array
    """(photos, words) float32: orders the words of one photo, and may favour rare ones."""
    region_words: csr_array
    """(regions, words): p(word | region), read from the translation table."""
    region_names: Array
    """(regions,): a word's column, or UNNAMED."""
    region_name_probabilities: Array
    """(regions,)"""
    blobs: Array
    """(regions, k): the nearest of the blobs that name regions, nearest first."""
    blob_weights: Array
    """(regions, k): rows sum to 1."""


@dataclass(frozen=True)
class HeldOut:
    """Keyworded photos, each annotated by a model that never saw it, its shoot or its burst."""

    rows: Array
    """(photos,): rows of the examples; a bounded sample of the keyworded ones."""
    annotations: Annotations
    cooccurrence_scores: Array
    """(photos, words): p(word | photo) from the co-occurrence table, as a baseline."""
    method: str
    """How the photos were split, in a sentence for the dashboard."""


def best_regions(photos: Pictures, said: Annotations, rows: Array, columns: Array) -> Array:
    """For each (photo, word), the batch's row of the region that the table gives it most."""
    starts, stops = photos.region_starts[rows], photos.region_starts[rows + 1]
    if not len(rows):
        return starts
    places = np.arange((stops - starts).max())
    regions = np.minimum(starts[:, None] + places, stops[:, None] - 1)
    values = said.region_words[regions.ravel(), columns.repeat(len(places))].reshape(regions.shape)
    best: Array = starts + values.argmax(axis=1)
    return best
