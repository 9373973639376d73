"""Which column of a table holds what."""

import re
from collections.abc import Callable, Sequence

from searchengine.collection.tables import columns
from searchengine.collection.tables.columns import column_key, find_columns
from searchengine.collection.tables.options import TableOptions
from searchengine.errors import SearchEngineError
from searchengine.text.fields import Role
from searchengine.text.words import Kind

# Words that say nothing of the photo today: a machine's, or those that an export says were removed.
_OTHER_WORDS = re.compile(
    r"(?:ai|auto|machine|predicted|suggested)(?:generated)?(?:tags|keywords|labels|words)"
    r"|predicted|predictions|suggested|added|removed|(?:tags?|subjects?)\w*ur[il]s?"
)
_PICTURE = re.compile(r"\w\.(?:jpe?g|tiff?|png)\b", re.IGNORECASE)


class Layout:
    """Each role's columns, the likeliest first. `empty` columns are given no role unless named."""

    def __init__(
        self, header: Sequence[str], options: TableOptions, empty: Sequence[int] = ()
    ) -> None:
        self.header = header
        self.missing: list[str] = []
        """The columns that were named and are not there."""
        self.skipped = set(self._named(*options.skip_columns))
        self.private = set(self._named(*options.private_columns))
        self._named_files = self._named(options.file_column)
        self._named_keywords: list[tuple[Kind | None, list[int], list[str]]] = [
            (None, self._named(*options.keyword_columns), columns.KEYWORD_NAMES),
            ("person", self._named(*options.person_columns), columns.PERSON_NAMES),
            ("place", self._named(*options.place_columns), columns.PLACE_NAMES),
        ]
        captions, dates = self._named(options.caption_column), self._named(options.date_column)
        identifiers = self._named(options.identifier_column)
        self._shown = {*captions, *dates, *identifiers}
        self._shown.update(at for _, named, _ in self._named_keywords for at in named)

        self.files = self._named_files or self._usual(columns.FILE_NAMES, self.skipped)
        self.folder = next(iter(self._usual(columns.FOLDER_NAMES, self.skipped)), None)
        self.own = self._own_columns()
        """Where a row lists several files, the columns that describe each one alone."""
        taken = {*empty, *self.skipped, *self.private, *self._shown}
        taken.update(at for own in self.own.values() for at in own)
        taken.update(at for at, heading in enumerate(header) if columns.is_private(heading))
        self.identifiers = (identifiers or self._usual(columns.IDENTIFIER_NAMES, taken))[:1]
        taken.update(self._named_files)
        self.keywords = self._keyword_columns(taken)
        self.captions = (
            captions
            or self._usual(columns.CAPTION_NAMES, taken)
            or self._usual(columns.TITLE_NAMES, taken)
        )
        self.dates = dates or self._date_columns(taken)
        limits = (self._usual(pair, taken) for pair in columns.DATE_LIMIT_NAMES)
        self.date_limits = next((pair for pair in limits if len(pair) == 2), [])

    @property
    def score(self) -> int:
        """How much it looks like a header; 0 if it cannot be one."""
        known = {*self.files, *self.keywords, *self.captions, *self.dates}
        if not known or self.missing or sum(map(bool, self.header)) < 2:
            return 0
        # A row of data can have keywords such as "photo", "people" and "city".
        is_numbered = 0 not in known and re.match(r"(?!Unnamed: ).*\d", self.header[0])
        if is_numbered or any(map(_PICTURE.search, self.header)):
            return 1
        return 2 + len(known) if self.files else 2

    def check(self) -> None:
        if both := sorted(self._shown & (self.private | self.skipped)):
            raise SearchEngineError(
                f"the column {self.header[both[0]]} is named as private or skipped, and also as "
                "keywords, a caption, a date or an identifier, which everybody sees: choose one."
            )

    def choose_files(self, fit: Callable[[int, bool], int]) -> None:
        """Settles on one heading for the files, by how well each column's cells name photos.

        `fit` takes a column, and whether cells that are only a number count.
        """
        if self._named_files or self.own:
            self.files = self._named_files or list(self.own)
            return
        serials = self._usual(columns.SERIAL_NAMES, self.skipped)
        fits = {at: fit(at, at not in serials or self.files[0] in serials) for at in self.files}
        if not any(fits.values()):
            taken = {*self.keywords, *self.dates, *self.skipped, *self.files}
            fits |= {at: fit(at, False) for at in range(len(self.header)) if at not in taken}
        most = max(fits.values(), default=0)
        best = next((at for at in fits if most and 2 * fits[at] >= most), None)
        if best is None and not self.files:
            return
        best = self.files[0] if best is None else best
        name = column_key(self.header[best]).rstrip("0123456789")
        self.files = self._usual([name], self.skipped) if name in columns.PATH_NAMES else [best]
        self.captions = [at for at in self.captions if at not in self.files]

    def role(self, at: int) -> Role | None:
        if at in self.identifiers:
            return "identifier"
        if at in self.files or at == self.folder:
            return "file"
        if at in self.keywords or _OTHER_WORDS.fullmatch(column_key(self.header[at])):
            return "keywords"
        if at in self.captions:
            return "caption"
        return "date" if at in self.dates else None

    def _named(self, *names: str | None) -> list[int]:
        found = {name: columns.named_columns(self.header, name) for name in names if name}
        self.missing += [name for name, positions in found.items() if not positions]
        return [at for positions in found.values() for at in positions]

    def _usual(self, names: Sequence[str], taken: set[int]) -> list[int]:
        return [at for at in find_columns(self.header, names) if at not in taken]

    def _own_columns(self) -> dict[int, range]:
        """Tropy repeats a group of columns for each photo of an item, starting with its path."""
        first = self.header[self.files[0]] if self.files else None
        starts = [at for at, heading in enumerate(self.header) if heading == first]
        width = starts[1] - starts[0] if len(starts) > 1 else 0
        if width < 2 or self.header[starts[0] :][:width] != self.header[starts[1] :][:width]:
            return {}
        return {at: range(at, min(at + width, len(self.header))) for at in starts}

    def _keyword_columns(self, taken: set[int]) -> dict[int, Kind | None]:
        found: dict[int, Kind | None] = {}
        for kind, named, usual in self._named_keywords:
            found |= dict.fromkeys(named or sorted(self._usual(usual, taken)), kind)
        return found

    def _date_columns(self, taken: set[int]) -> list[int]:
        found = self._usual(columns.DATE_NAMES, taken)
        if find_columns(self.header, columns.RECORD_KEEPING_NAMES):
            created = self._usual(columns.RECORD_DATE_NAMES, taken)
            ours = [at for at in sorted(created) if not self.header[at].lower().startswith("dc")]
            found = [at for at in found if at not in ours[-1:]]
        # DSpace has a column for each language of one field. Another heading is another date.
        first = self.header[found[0]].partition("[")[0] if found else None
        alike = {
            self.header[at]: at for at in found[::-1] if self.header[at].split("[")[0] == first
        }
        return sorted(alike.values())
