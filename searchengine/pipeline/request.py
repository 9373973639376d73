"""What an index run is asked to do, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from searchengine.collection.tables import TableOptions


@dataclass(frozen=True)
class Request:
    """Paths are absolute. Whatever is left out stays as the index remembers it."""

    folders: list[bytes] = field(default_factory=list)
    tables: list[bytes] = field(default_factory=list)
    table_options: "TableOptions | None" = None
    tokens: list[bytes] = field(default_factory=list)
    recipe: str | None = None
    training: dict[str, Any] = field(default_factory=dict)
    exclude: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    """Other fields of `Settings`."""
    workers: int | None = None
    scheduler: str | None = None
    live: bool = False
    """Publish along the way, for a server that shows the photos as they arrive."""
    should_pause: Callable[[], bool] | None = None
    """The text model may read for hours, for which new photos should not wait."""


@dataclass
class Summary:
    """How many files a run added, changed, moved and removed, and how many pictures it analysed."""

    added: int = 0
    changed: int = 0
    moved: int = 0
    removed: int = 0
    analysed: int = 0
    device: str | None = None
    """What analysed them: "CPU", or a GPU's provider such as "CUDA"."""
    trained: bool = False
    seconds: float = 0.0
    notes: list[str] = field(default_factory=list)
    """Sentences that the user should read."""
