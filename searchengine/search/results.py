"""What a search returns. `dataclasses.asdict` gives the JSON of the API and the command line."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Match:
    word: str
    probability: float
    source: str
    """Who gave the word: file, table, folder, caption, correction, model or text model."""
    region_id: int | None
    calibrated: bool = True
    """If not, `probability` only orders the photos, and is not to be shown as a percentage."""


@dataclass(frozen=True)
class Result:
    image_id: int
    path: str
    probability: float
    matches: list[Match]
    width: int | None
    height: int | None


@dataclass(frozen=True)
class Reading:
    """How one term of the query was understood."""

    text: str
    read_as: Literal["keyword", "caption", "description", "filter", "unknown"]
    negated: bool = False
    words: list[str] = field(default_factory=list)
    place: str | None = None
    cluster: list[str] = field(default_factory=list)
    """Words that the model cannot tell from these, and finds with them."""


@dataclass(frozen=True)
class Results:
    total: int
    results: list[Result]
    reading: list[Reading] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    """Whole queries to try instead, where a term is unknown."""
    notes: list[str] = field(default_factory=list)
    """Sentences on unknown terms and clusters."""
