"""An ordered list of photos that an address names: a search, or those like an example."""

from dataclasses import dataclass
from typing import Any, cast

from flask import request

from searchengine import ids
from searchengine.search.results import Results, Sort
from searchengine.search.searcher import MAX_CLOSEST
from searchengine.search.similar import MAX_SIMILAR, like_image, like_region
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
    sort: Sort = "relevance"
    closest: int = 0
    """1 lists the photos that come nearest to matching `q`, and do not."""

    @classmethod
    def requested(cls) -> "Listing":
        return cls(
            request.args.get("q", "").strip(),
            min_probability(),
            whole_number("like"),
            whole_number("like_region"),
            request.args.get("upload", ""),
            cast(Sort, request.args.get("sort") or "relevance"),
            whole_number("closest", maximum=1),
        )

    @property
    def arguments(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self).items() if value}
        if self.sort == "relevance":
            del given["sort"]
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
        if self.closest:
            return searcher().closest(self.q, limit, offset, self.min_probability)
        return searcher().search(self.q, limit, offset, self.min_probability, self.sort)

    def image_ids(self) -> list[int]:
        """Those of all the results, in order."""
        if self.has_example or self.closest:
            return [
                each.image_id for each in self.results(max(MAX_SIMILAR, MAX_CLOSEST), 0).results
            ]
        return searcher().image_ids(self.q, self.min_probability, self.sort)
