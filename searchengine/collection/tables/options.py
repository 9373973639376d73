"""What a user can say about how a table is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass

from searchengine.text.dates import DateOrder


@dataclass(frozen=True)
class TableOptions:
    """Whatever is left unset is worked out from the table."""

    file_column: str | None = None
    keyword_columns: Sequence[str] = ()
    person_columns: Sequence[str] = ()
    place_columns: Sequence[str] = ()
    caption_column: str | None = None
    date_column: str | None = None
    date_order: DateOrder | None = None
    keyword_separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    identifier_column: str | None = None
    private_columns: Sequence[str] = ()
    skip_columns: Sequence[str] = ()

    def named_columns(self) -> list[str]:
        named = [self.file_column, *self.keyword_columns, *self.person_columns, *self.place_columns]
        named += [self.caption_column, self.date_column, self.identifier_column]
        return list(filter(None, [*named, *self.private_columns, *self.skip_columns]))
