"""What may be said of a photo to somebody outside: no path, and no private field."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from searchengine.search.searcher import Searcher
from searchengine.store.database import listed

_CREDITS = ("credit", "credit_line", "creator", "photographer", "artist", "author", "copyright")
_RIGHTS = ("rights", "rights_statement", "licence", "license", "copyright")
_AT_A_TIME = 1000


@dataclass(frozen=True)
class Record:
    image_id: int
    width: int | None
    height: int | None
    identifier: str | None
    date_text: str | None
    caption: str | None
    fields: dict[str, list[str]]

    @property
    def number(self) -> str:
        """What to quote when asking for the photo."""
        return self.identifier or f"#{self.image_id}"

    @property
    def title(self) -> str | None:
        return self._first(("title", "headline"))

    @property
    def credit(self) -> str | None:
        return self._first(_CREDITS)

    @property
    def rights(self) -> str | None:
        return self._first(_RIGHTS)

    def _first(self, names: Sequence[str]) -> str | None:
        return next(("; ".join(self.fields[name]) for name in names if name in self.fields), None)


def records(searcher: Searcher, image_ids: Sequence[int]) -> Iterator[Record]:
    """In the order given, without any that the searcher does not see."""
    for start in range(0, len(image_ids), _AT_A_TIME):
        yield from _records(searcher, image_ids[start : start + _AT_A_TIME])


def _records(searcher: Searcher, image_ids: Sequence[int]) -> list[Record]:
    chosen, rows = f"image_id IN ({listed(image_ids)})", searcher.snapshot.rows
    fields: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in rows(
        f"SELECT image_id, field, value FROM catalog.fields WHERE {chosen} AND NOT private "
        "AND (role IS NULL OR field = 'title') ORDER BY image_id, position"
    ):
        fields[row["image_id"]][row["field"]].append(row["value"])
    found = {
        row["image_id"]: Record(**row, fields=dict(fields[row["image_id"]]))
        for row in rows(
            "SELECT image_id, width, height, identifier, date_text, caption "
            f"FROM catalog.images WHERE {chosen}"
        )
    }
    return [found[each] for each in image_ids if each in found]


def paths_and_keywords(
    searcher: Searcher, image_ids: Sequence[int]
) -> dict[int, tuple[str, list[str]]]:
    """What only members may have besides. The keywords are people's, never the model's."""
    chosen = f"image_id IN ({listed(image_ids)})"
    rows = searcher.snapshot.rows(
        "SELECT image_id, path, list_sort(list_distinct(list(word))) AS words "
        f"FROM (FROM images WHERE {chosen}) "
        f"LEFT JOIN (FROM keywords JOIN words USING (word_id) WHERE {chosen}) USING (image_id) "
        "GROUP BY ALL"
    )
    return {row["image_id"]: (row["path"], row["words"]) for row in rows}
