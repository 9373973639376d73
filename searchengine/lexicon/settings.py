"""How blobs are made, how EM runs and how its table is used."""

from dataclasses import dataclass
from typing import Literal

from searchengine.errors import SearchEngineError

WORDS_A_PHOTO = 5
"""As published results on Corel-5k give."""
CUTOFF = 0.35
"""A photo matches a word from this probability on."""
PAPERS_CUTOFF = 0.1
MAX_BLOBS = 8000
MAX_ITERATIONS = 1000


@dataclass(frozen=True)
class LexiconSettings:
    blobs: int | None = None
    """None chooses from the size of the collection."""
    iterations: int | None = None
    """None chooses."""
    model: Literal[1, 2] = 1
    start: Literal["cooccurrence", "uniform", "random"] = "cooccurrence"
    seed: int = 0
    fused: bool = True
    """Soft blobs, a background, global and text models, and fusion. False is the papers' way."""
    annotation: Literal["sum", "best"] = "sum"
    """In the papers: add up the regions' rows (thesis 3.3), or take each one's best word (ECCV)."""
    null_word: bool = False
    """Gives every photo one more keyword, NULL, for the regions that no word describes."""
    null_threshold: float = 0.0
    """A region whose best word is no likelier than this is left unnamed."""
    features: tuple[int, ...] | None = None
    """The columns of the region vectors to use, from 0; None is all."""
    components: int | None = None
    """Keeps this many principal components of them."""
    given_blobs: bool = False
    """The region vectors are ready-made blob numbers."""

    def __post_init__(self) -> None:
        limits = {
            "blobs": (1, MAX_BLOBS),
            "iterations": (0, MAX_ITERATIONS),
            "model": (1, 2),
            "seed": (0, 2**31 - 1),
            "null_threshold": (0, 1),
            "components": (1, 4096),
        }
        for name, (least, most) in limits.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise SearchEngineError(f"`{name}` must be from {least} to {most:,}, not {value}.")


DEFAULT = LexiconSettings()
ACCURATE = LexiconSettings()
THESIS = LexiconSettings(blobs=500, iterations=50, fused=False)
ECCV2002 = LexiconSettings(blobs=500, iterations=50, fused=False, model=2, annotation="best")
