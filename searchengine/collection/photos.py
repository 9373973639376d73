"""Everything that can be known about a photo without decoding it."""

import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from searchengine.collection import formats
from searchengine.collection.images.fingerprints import picture_key
from searchengine.collection.images.opening import open_photo, tiff_tags, turned
from searchengine.collection.metadata.reading import (
    Metadata,
    embedded_metadata,
    sidecar_metadata,
    takeout_metadata,
)
from searchengine.collection.metadata.xmp import MAX_PACKET_BYTES
from searchengine.collection.paths import display
from searchengine.collection.sidecars import FoundFile, find_file
from searchengine.text.dates import DateSpan, parse_span
from searchengine.text.fields import Field
from searchengine.text.words import Keyword, merged, word_key


@dataclass(frozen=True)
class PhotoFacts:
    picture_key: str  # the same after re-tagging, renaming or rotating by tag
    orientation: int  # 1 to 8, as EXIF numbers them; pass it to `decode`
    width: int  # upright
    height: int
    keywords: tuple[Keyword, ...]
    caption: str | None
    date: DateSpan | None
    camera: str | None
    fields: tuple[Field, ...] = ()
    warnings: tuple[str, ...] = ()  # sidecars that could not be read, each with the reason

    @property
    def taken_at(self) -> datetime | None:
        return self.date.taken_at if self.date else None


def inspect(root: bytes, found: FoundFile) -> PhotoFacts:
    """Keywords add up over the photo, its sidecars and its RAW. Elsewhere a sidecar wins."""
    path = os.path.join(root, found.relative)
    with open_photo(path) as photo:
        embedded = embedded_metadata(photo.image, photo.exif)
        key = picture_key(photo.image, photo.data)
    beside = _Beside(root, found)
    sources = beside.sources(embedded)
    orientation = beside.orientation() or photo.orientation
    width, height = turned(photo.stored_size, orientation)
    return PhotoFacts(
        picture_key=key,
        orientation=orientation,
        width=width,
        height=height,
        keywords=_keywords(sources),
        caption=next((source.caption for source in sources if source.caption), None),
        date=next((source.date for source in sources if source.date), None) or _raw_date(path),
        fields=_first_of_each(sources),
        camera=next((source.camera for source in sources if source.camera), None),
        warnings=tuple(beside.problems),
    )


def inspect_file(path: str | bytes | os.PathLike[str]) -> PhotoFacts:
    """`inspect` for a photo outside any scan. Its sidecars count too."""
    name = os.fsencode(path)
    return inspect(os.path.dirname(name), find_file(name))


def all_metadata(root: bytes, found: FoundFile) -> list[Metadata]:
    """What the photo and the files beside it say, in order of precedence."""
    with open_photo(os.path.join(root, found.relative)) as photo:
        embedded = embedded_metadata(photo.image, photo.exif)
    return _Beside(root, found).sources(embedded)


class _Beside:
    """The sidecars and the RAW companion of one photo."""

    def __init__(self, root: bytes, found: FoundFile) -> None:
        self.problems: list[str] = []
        self._root, self._found = root, found
        self._sidecars = {name: self._read(name, sidecar_metadata) for name in found.sidecars}

    def sources(self, embedded: Metadata) -> list[Metadata]:
        takeout = []
        if self._found.takeout:
            takeout.append(self._read(self._found.takeout, takeout_metadata))
            if _same_moment(takeout[0].date, embedded.date):
                takeout[0] = replace(takeout[0], date=None)
        raws = (_raw_tags(os.path.join(self._root, raw)) for raw in self._found.companions)
        return [*self._sidecars.values(), *takeout, embedded, *raws]

    def orientation(self) -> int | None:
        found = self._found
        for relative, sidecar in self._sidecars.items():
            # A pair's other sidecars describe the RAW, and its JPEG may have been saved upright.
            is_own = formats.extension(relative[:-4]) == formats.extension(found.relative)
            if (is_own or not found.companions) and sidecar.orientation:
                return sidecar.orientation
        return None

    def _read(self, relative: bytes, parse: Callable[[bytes], Metadata]) -> Metadata:
        try:
            with open(os.path.join(self._root, relative), "rb") as file:
                return parse(file.read(MAX_PACKET_BYTES + 1))
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            self.problems.append(f"The sidecar {display(relative)} was not read: {reason}.")
            return Metadata()


def _keywords(sources: list[Metadata]) -> tuple[Keyword, ...]:
    """A word that our export wrote is a correction, even once it is copied into the photo."""
    keywords = [keyword for source in sources for keyword in source.keywords]
    if not (exported := [word for source in sources for word in source.exported]):
        return merged(keywords)
    ours = set(map(word_key, exported))
    paths = (list(map(word_key, path)) for source in sources for path in source.paths)
    theirs = {level for path in paths if path[-1] not in ours for level in path}
    theirs.update(word_key(name.text) for source in sources for name in source.names)
    theirs -= ours
    return tuple(
        word if word_key(word.text) in theirs else replace(word, source="correction")
        for word in merged([*keywords, *map(Keyword, exported)])
    )


def _first_of_each(sources: list[Metadata]) -> tuple[Field, ...]:
    """Each field from the first source that has it."""
    fields: list[Field] = []
    for source in sources:
        settled = {field.name for field in fields}
        fields += [field for field in source.fields if field.name not in settled]
    return tuple(fields)


def _same_moment(utc: DateSpan | None, local: DateSpan | None) -> bool:
    """Whether two times differ by no more than a time zone, so that nobody has corrected one."""
    if not (utc and local and utc.taken_at and local.taken_at):
        return False
    return abs(utc.taken_at - local.taken_at) <= timedelta(days=1)


def _raw_tags(path: bytes) -> Metadata:
    """The tags inside the RAW of a pair, which need no decoder."""
    # A damaged RAW, in whatever way Pillow reports it, must not cost its JPEG.
    with suppress(Exception), warnings.catch_warnings(action="ignore"), open(path, "rb") as file:
        if tags := tiff_tags(file):
            return embedded_metadata(None, tags)
    return Metadata()


def _raw_date(path: bytes) -> DateSpan | None:
    """LibRaw finds it in each maker's own container: CR3, RAF, ORF, RW2 and the rest."""
    if formats.extension(path) not in formats.RAW:
        return None
    import rawpy

    with suppress(rawpy.LibRawError, OSError), open(path, "rb") as file, rawpy.imread(file) as raw:
        if (moment := raw.other.timestamp).year > 1970:  # its clock starts there
            return parse_span(str(moment))
    return None
