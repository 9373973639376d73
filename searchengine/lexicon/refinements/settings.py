"""Which of the papers' refinements a training applies."""

from dataclasses import dataclass
from typing import Literal, get_args

from searchengine.errors import SearchEngineError

Strategy = Literal["k-means", "clusters", "fixed", "nearest", "alignments"]
"""Methods 1 to 4 of the thesis's table 4.34; then fixed alignments on the recipe's own blobs."""

MAX_ROUNDS = 20
"""By then 300 words have become one."""


@dataclass(frozen=True)
class Refinements:
    """Applied in this order. All are off unless asked for, and each works with every recipe."""

    masks: str | None = None
    """A folder of class masks, which label the regions of keyworded photos."""
    labelled_photos: int | None = None
    """How many of those masks are used; None is all."""
    strategy: Strategy = "alignments"
    """What labelled regions are used for."""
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

    def __post_init__(self) -> None:
        if self.strategy not in get_args(Strategy):
            raise SearchEngineError(
                f"There is no strategy {self.strategy!r}; try {', '.join(get_args(Strategy))}."
            )
        if not 0 <= self.cluster_rounds <= MAX_ROUNDS:
            raise SearchEngineError(f"--cluster-rounds must be from 0 to {MAX_ROUNDS}.")
        counts = {"--labelled-photos": self.labelled_photos, "--cluster-count": self.cluster_count}
        for option, count in counts.items():
            if count is not None and count < 1:
                raise SearchEngineError(f"{option} must be 1 or more, not {count}.")
        if self.labelled_photos and not self.masks:
            raise SearchEngineError("--labelled-photos counts masks; name those with --masks.")
