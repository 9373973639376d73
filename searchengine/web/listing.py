"""An ordered list of photos that an address names: a search, or those like an example."""

from dataclasses import dataclass
from typing import Any

from flask import request

from searchengine import ids
from searchengine.search.results import Results
from searchengine.search.similar import like_image, like_region
from searchengine.web.context import min_probability, searcher, site, whole_number
from searchengine.web.queries.lookup import image_row


@dataclass(frozen=True)
class Listing:
    """The fields are the address's arguments. With none set, it lists every photo."""

    q: str = ""
    min_probability: float | None = None
    like: int = 0
    like_region: int = 0
    upload: str = ""

    @classmethod
    def requested(cls) -> "Listing":
        return cls(
            request.args.get("q", "").strip(),
            min_probability(),
            whole_number("like"),
            whole_number("like_region"),
            request.args.get("upload", ""),
        )

    @property
    def arguments(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value}
        return given | ({"min_probability": 0} if self.min_probability == 0 else {})

    @property
    def has_example(self) -> bool:
        return bool(self.like or self.like_region or self.upload)

    def results(self, limit: int, offset: int) -> Results:
        if self.upload:
            return site().uploads.similar(searcher(), self.upload, limit, offset)
        if self.like_region:
            image_row(searcher(), ids.image_of(self.like_region))
            return like_region(searcher(), self.like_region, limit, offset)
        if self.like:
            image_row(searcher(), self.like)
            return like_image(searcher(), self.like, limit, offset)
        return searcher().search(self.q, limit, offset, self.min_probability)
