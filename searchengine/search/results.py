"""What a search returns. `dataclasses.asdict` gives the JSON of the API and the command line."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas

Sort = Literal["relevance", "date", "newest", "name"]


@dataclass(frozen=True)
class Match:
    word: str
    probability: float
    source: str
    """Who gave the word: file, table, folder, caption, record, correction, model or text model."""
    region_id: int | None
    calibrated: bool = True
    """If not, `probability` only orders the photos, and is not to be shown as a percentage."""
    passes: bool = True
    """False for a guess under its word's cut-off, which only a lower confidence let in."""
    field: str | None = None
    """The field of the record that has the word; `file` is the file's name."""


@dataclass(frozen=True)
class Result:
    image_id: int
    path: str
    probability: float
    matches: list[Match]
    width: int | None
    height: int | None
    identifier: str | None = None


@dataclass(frozen=True)
class Reading:
    """How one term of the query was understood."""

    text: str
    read_as: Literal["keyword", "caption", "record", "description", "filter", "unknown"]
    negated: bool = False
    words: list[str] = field(default_factory=list)
    place: str | None = None
    cluster: list[str] = field(default_factory=list)
    """Words that the model cannot tell from these, and finds with them."""
    dropped: bool = False
    """It is unknown, and the rest of the request was searched without it."""
    after_or: bool = False


@dataclass(frozen=True)
class Results:
    total: int
    results: list[Result]
    reading: list[Reading] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    """Whole queries to try instead, where a term is unknown."""
    notes: list[str] = field(default_factory=list)
    """Sentences on unknown terms and clusters."""

    def to_pandas(self) -> "pandas.DataFrame":
        """A row a result. `words` lists what it matched."""
        from searchengine.store.queries import Table

        names = ["image_id", "identifier", "path", "probability", "width", "height"]
        rows = [
            (*(getattr(result, name) for name in names), [match.word for match in result.matches])
            for result in self.results
        ]
        return Table([*names, "words"], rows).to_pandas()
