"""Everything that can be known about a photo without decoding it."""

import os
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from searchengine.collection.folders import display
from searchengine.collection.images.fingerprints import picture_key
from searchengine.collection.images.opening import open_photo, tiff_tags, turned
from searchengine.collection.metadata.reading import Metadata, embedded_metadata, sidecar_metadata
from searchengine.collection.metadata.xmp import MAX_PACKET_BYTES
from searchengine.collection.sidecars import FoundFile, find_file
from searchengine.text.dates import DateSpan
from searchengine.text.fields import Field
from searchengine.text.words import Keyword, merged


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
    with open_photo(os.path.join(root, found.relative)) as photo:
        embedded = embedded_metadata(photo.image, photo.exif)
        key = picture_key(photo.image, photo.data)
    sidecars, problems = _read_sidecars(root, found)
    sources = [*sidecars.values(), embedded, *_read_companions(root, found)]
    orientation = _sidecar_orientation(found, sidecars) or photo.orientation
    width, height = turned(photo.stored_size, orientation)
    return PhotoFacts(
        picture_key=key,
        orientation=orientation,
        width=width,
        height=height,
        keywords=merged(keyword for source in sources for keyword in source.keywords),
        caption=next((source.caption for source in sources if source.caption), None),
        date=next((source.date for source in sources if source.date), None),
        fields=_first_of_each(sources),
        camera=next((source.camera for source in sources if source.camera), None),
        warnings=tuple(problems),
    )


def inspect_file(path: str | bytes | os.PathLike[str]) -> PhotoFacts:
    """`inspect` for a photo outside any scan. Its sidecars count too."""
    name = os.fsencode(path)
    return inspect(os.path.dirname(name), find_file(name))


def keyword_paths(root: bytes, found: FoundFile) -> list[tuple[str, ...]]:
    """The photo's keywords with their hierarchies, to carry into a new sidecar."""
    with open_photo(os.path.join(root, found.relative)) as photo:
        embedded = embedded_metadata(photo.image, photo.exif)
    sources = [*_read_sidecars(root, found)[0].values(), embedded, *_read_companions(root, found)]
    return [path for source in sources for path in source.paths]


def _first_of_each(sources: list[Metadata]) -> tuple[Field, ...]:
    """Each field from the first source that has it."""
    fields: list[Field] = []
    for source in sources:
        settled = {field.name for field in fields}
        fields += [field for field in source.fields if field.name not in settled]
    return tuple(fields)


def _read_companions(root: bytes, found: FoundFile) -> list[Metadata]:
    return [_raw_tags(os.path.join(root, raw)) for raw in found.companions]


def _raw_tags(path: bytes) -> Metadata:
    """The tags inside the RAW of a pair, which need no decoder."""
    # A damaged RAW, in whatever way Pillow reports it, must not cost its JPEG.
    with suppress(Exception), warnings.catch_warnings(action="ignore"), open(path, "rb") as file:
        if tags := tiff_tags(file):
            return embedded_metadata(None, tags)
    return Metadata()


def _read_sidecars(root: bytes, found: FoundFile) -> tuple[dict[bytes, Metadata], list[str]]:
    sidecars, problems = {}, []
    for relative in found.sidecars:
        try:
            with open(os.path.join(root, relative), "rb") as file:
                sidecars[relative] = sidecar_metadata(file.read(MAX_PACKET_BYTES + 1))
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            problems.append(f"The sidecar {display(relative)} was not read: {reason}.")
    return sidecars, problems


def _sidecar_orientation(found: FoundFile, sidecars: dict[bytes, Metadata]) -> int | None:
    for relative, sidecar in sidecars.items():
        # A pair's other sidecars describe the RAW, and its JPEG may have been saved upright.
        is_own = not found.companions or relative[:-4].lower() == found.relative.lower()
        if is_own and sidecar.orientation:
            return sidecar.orientation
    return None
