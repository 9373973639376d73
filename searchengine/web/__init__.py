"""The pages and the JSON API. The modules in `queries` ask the index for them."""

from searchengine.web.app import create_app

__all__ = ["create_app"]
