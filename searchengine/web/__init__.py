"""The pages and the JSON API. They know no SQL or NumPy: `browse` and `search` answer for them."""

from searchengine.web.app import create_app

__all__ = ["create_app"]
