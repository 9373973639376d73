"""Image search that learns a collection's own keywords by translating regions to words."""

from typing import TYPE_CHECKING

from searchengine.errors import SearchEngineError

if TYPE_CHECKING:
    from searchengine.index import Index

__all__ = ["Index", "SearchEngineError"]


def __getattr__(name: str) -> object:
    # On first use, so that `--help` does not wait for DuckDB and NumPy.
    if name == "Index":
        from searchengine.index import Index

        return Index
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
