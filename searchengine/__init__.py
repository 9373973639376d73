"""Image search that learns a collection's own keywords by translating regions to words."""

import os
from typing import TYPE_CHECKING

from searchengine.errors import SearchEngineError

if TYPE_CHECKING:
    from searchengine.index import Index

__all__ = ["Index", "SearchEngineError"]

# Both libraries report on their use unless this is set before they are imported. Every process of
# ours, workers included, imports this package first.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    # On first use, so that `--help` does not wait for DuckDB and NumPy.
    if name == "Index":
        from searchengine.index import Index

        return Index
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
