"""One training: a fit, and whichever refinements were asked for."""

from dataclasses import dataclass, field

from searchengine.arrays import Columns
from searchengine.lexicon.annotations import HeldOut
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.fitting import fit
from searchengine.lexicon.model import Model
from searchengine.lexicon.refinements.settings import Refinements
from searchengine.lexicon.settings import LexiconSettings
from searchengine.progress import Progress


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: HeldOut | None
    clusters: dict[int, int] = field(default_factory=dict)
    """For each member of a cluster of words, the word whose column of the model stands for it."""
    findings: dict[str, Columns] = field(default_factory=dict)
    """Tables of what the refinements found."""


def train(
    examples: Examples, settings: LexiconSettings, refinements: Refinements, progress: Progress
) -> Trained:
    fitted = fit(examples, settings, progress)
    return Trained(fitted.model, fitted.held_out)
