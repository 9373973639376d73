"""What a model says of a batch of photos."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from searchengine.arrays import Array

UNNAMED = -1


@dataclass(frozen=True)
class Annotations:
    """Words are the model's columns; photos and regions are the batch's rows."""

    scores: Array
    """(photos, words) float32: raw scores. Within a word, probability never falls as they rise."""
    probabilities: Array
    """(photos, words) float32: how likely the photo is to show that word."""
    priorities: Array
    """(photos, words) float32: orders the words of one photo, and may favour rare ones."""
    best_regions: Array
    """(photos, words) uint8: the number, from 1, of the region likeliest to show the word."""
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

    @classmethod
    def joined(cls, batches: Sequence["Annotations"]) -> "Annotations":
        def join(name: str) -> Any:
            parts = [getattr(batch, name) for batch in batches]
            return vstack(parts, "csr") if issparse(parts[0]) else np.concatenate(parts)

        return cls(**{each.name: join(each.name) for each in fields(cls)})


@dataclass(frozen=True)
class HeldOut:
    """Keyworded photos, each annotated by a model that never saw it, its shoot or its burst."""

    rows: Array
    """(photos,): rows of the training set; a bounded sample of the keyworded ones."""
    annotations: Annotations
    cooccurrence_scores: Array
    """(photos, words): p(word | photo) from the table that EM starts from, as a baseline."""
    method: str
    """How the photos were split, in a sentence for the dashboard."""
