"""Which of the papers' refinements a training applies."""

from dataclasses import dataclass
from typing import Literal

Strategy = Literal["k-means", "clusters", "fixed", "nearest"]
"""Methods 1 to 4 of the thesis's table 4.34."""


@dataclass(frozen=True)
class Refinements:
    """Applied in this order. All are off unless asked for, and each works with every recipe."""

    masks: str | None = None
    """A folder of class masks, which label the regions of keyworded photos."""
    labelled_photos: int | None = None
    """How many of those masks are used; None is all."""
    strategy: Strategy | None = None
    """What labelled regions are used for. None fixes their alignments and keeps the blobs."""
    cluster_rounds: int = 0
    """Rounds of merging words into 75% as many, by symmetrised KL divergence (ECCV 3.2)."""
    cluster_count: int | None = None
    """Merges words into this many, by Euclidean distance (thesis 4.5.3)."""
    choose_null_threshold: bool = False
    """Chooses on training photos how sure a region's word must be, in place of the recipe's."""
    retrain: bool = False
    """Fits again on only the words that some blob predicts above the null threshold."""
    compounds: bool = False
    """Lists the pairs of words that name one thing, such as polar and bear."""
    merge_regions: bool = False
    """Joins neighbouring regions that carry the same word."""
