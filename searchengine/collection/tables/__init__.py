"""Tables of files and what people wrote about them."""

from searchengine.collection.tables.options import TableOptions

__all__ = ["TableOptions"]
