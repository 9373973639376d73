"""What a file says about itself, from its XMP, IPTC and EXIF taken together.

The Metadata Working Group's rule settles disagreements: XMP wins, unless the stored digest shows
that a program which knows nothing of XMP has since changed the IPTC block.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from PIL import Image
from PIL.ExifTags import Base

from searchengine.collection.images.opening import valid_orientation
from searchengine.collection.metadata import iptc as iim
from searchengine.collection.metadata.additions import without_exports
from searchengine.collection.metadata.blocks import ExifTags, iptc_block, xmp_packets
from searchengine.collection.metadata.iptc import Iptc
from searchengine.collection.metadata.takeout import read_takeout
from searchengine.collection.metadata.xmp import Xmp
from searchengine.text.boilerplate import is_boilerplate
from searchengine.text.dates import DateSpan, parse_span
from searchengine.text.fields import Field
from searchengine.text.words import (
    IPTC_KEYWORD_BYTES,
    Keyword,
    is_exported_prediction,
    merged,
    path_keywords,
    tidy,
)


class _Homes(NamedTuple):
    """Where each standard keeps one thing."""

    xmp: tuple[str, ...]
    iptc: int | None = None
    exif: tuple[int, ...] = ()
    png: str = ""


_CAPTION = _Homes(
    ("dc:description", "acdsee:notes"),
    iim.CAPTION,
    (Base.ImageDescription, Base.XPComment),
    "Description",
)
_FIELDS = {
    "title": _Homes(("dc:title", "acdsee:caption"), iim.TITLE, (Base.XPTitle,), "Title"),
    "headline": _Homes(("photoshop:Headline",), iim.HEADLINE),
    "creator": _Homes(
        ("dc:creator", "acdsee:author"), iim.CREATOR, (Base.Artist, Base.XPAuthor), "Author"
    ),
    "credit": _Homes(("photoshop:Credit",), iim.CREDIT),
    "rights": _Homes(
        ("dc:rights", "xmpRights:UsageTerms"), iim.RIGHTS, (Base.Copyright,), "Copyright"
    ),
    "rating": _Homes(("xmp:Rating", "acdsee:rating"), None, (Base.Rating,)),
    "identifier": _Homes(("dc:identifier", "xmp:Identifier")),
}
_PNG_TEXTS = {homes.png for homes in (_CAPTION, *_FIELDS.values())}
# Between keywords that were typed into one box. "Curie, Marie" and "1,000 islands" are one each.
_JOINED = re.compile(r"[;；؛、，]|,(?![ \d])")


@dataclass(frozen=True)
class Metadata:
    paths: tuple[tuple[str, ...], ...] = ()  # the keywords, each from the root of its hierarchy
    names: tuple[Keyword, ...] = ()  # from the fields for people and places
    caption: str | None = None
    date: DateSpan | None = None
    fields: tuple[Field, ...] = ()
    camera: str | None = None
    orientation: int | None = None  # XMP's; a photo's own comes with opening it
    exported: tuple[str, ...] = ()  # the words that our own export added to a sidecar
    packets: tuple[bytes, ...] = ()  # its XMP in UTF-8, without what our export added
    iptc: Iptc | None = None

    @property
    def keywords(self) -> tuple[Keyword, ...]:
        return merged([*(word for path in self.paths for word in path_keywords(path)), *self.names])


def sidecar_metadata(packet: bytes) -> Metadata:
    """Raises `ValueError` for a damaged file, of which a salvaged part could misspell words."""
    packet, exported = without_exports(packet)
    metadata = _Sources(Xmp(packet), Iptc(), ExifTags(), {}).metadata()
    return replace(metadata, exported=tuple(exported), packets=(packet,))


def takeout_metadata(content: bytes) -> Metadata:
    takeout = read_takeout(content)
    return Metadata(
        names=merged(word for name in takeout.people for word in path_keywords([name], "person")),
        caption=None if is_boilerplate(text := tidy(takeout.description or "")) else text,
        date=parse_span(str(takeout.taken_at)) if takeout.taken_at else None,
    )


def embedded_metadata(image: Image.Image | None, exif: Image.Exif) -> Metadata:
    """`image` is None for a RAW file of which only the tags were read."""
    info = image.info if image else {}
    tags = ExifTags(exif)
    packets, iptc = xmp_packets(image, tags), iptc_block(image, exif)
    if not (packets or iptc or tags.values or info.keys() & _PNG_TEXTS):
        return Metadata()
    xmp = Xmp()
    with suppress(ValueError):  # damaged XMP leaves the other two
        xmp = Xmp(*packets, salvage=True)
    return replace(_Sources(xmp, iptc or Iptc(), tags, info).metadata(), packets=packets, iptc=iptc)


@dataclass
class _Sources:
    xmp: Xmp
    iptc: Iptc
    exif: ExifTags
    png: Mapping[Any, Any]

    def metadata(self) -> Metadata:
        captions = (values[0] for values in self._versions(_CAPTION))
        return Metadata(
            paths=self._keyword_paths(),
            names=self._names(),
            caption=next((caption for caption in captions if not is_boilerplate(caption)), None),
            date=next(filter(None, (parse_span(date) for date in self._dates() if date)), None),
            fields=tuple(self._fields()),
            camera=self._camera(),
            orientation=valid_orientation(self.xmp.first("tiff:Orientation")),
        )

    def _versions(self, homes: _Homes) -> Iterator[list[str]]:
        """What each standard has, if anything, in order of precedence."""
        versions = [self.xmp.values(name, translations=False) for name in homes.xmp]
        older = self.iptc.values(homes.iptc) if homes.iptc else []
        versions.insert(0 if self.iptc.is_newer_than_xmp else 1, older)
        versions += [[self.exif.text(tag)] for tag in homes.exif if tag in self.exif.values]
        versions.append([str(self.png[homes.png])] if homes.png in self.png else [])
        for version in filter(None, versions):
            if values := [value for value in map(tidy, version) if value]:
                yield values

    def _fields(self) -> Iterator[Field]:
        for name, homes in _FIELDS.items():
            for value in next(self._versions(homes), ()):
                if (name, value) != ("rating", "0"):  # not rated
                    yield Field(name, value, "identifier" if name == "identifier" else None)

    def _dates(self) -> Iterator[str | None]:
        yield self.exif.text(Base.DateTimeOriginal)
        older = next(iter(self.iptc.values(iim.DATE_CREATED)), None)
        yield older if self.iptc.is_newer_than_xmp else None
        yield self.xmp.first("exif:DateTimeOriginal", "photoshop:DateCreated")
        yield older
        yield self.xmp.first("acdsee:datetime")
        yield self.exif.text(Base.DateTimeDigitized)
        yield self.xmp.first("xmp:CreateDate")

    def _names(self) -> tuple[Keyword, ...]:
        names = self.xmp.names()
        if not any(name.kind == "place" for name in names):
            places = self.iptc.values(*iim.PLACES)
            names += tuple(word for place in places for word in path_keywords([place], "place"))
        return names

    def _keyword_paths(self) -> tuple[tuple[str, ...], ...]:
        xmp, iptc = self.xmp, self.iptc
        flat, older = xmp.values("dc:subject"), iptc.values(iim.KEYWORDS)
        if older and (iptc.is_newer_than_xmp or not xmp.has("dc:subject")):
            uncut = {w.encode()[:IPTC_KEYWORD_BYTES].decode(errors="ignore"): w for w in flat}
            flat = [uncut.get(word, word) for word in older]
        elif not xmp.has("dc:subject"):
            flat = [self.exif.text(Base.XPKeywords)]
        paths = xmp.hierarchy()
        if not paths and len(flat) == 1 and _is_comma_list(flat[0]):
            flat = flat[0].split(",")
        # Windows repeats each whole path among the flat keywords.
        repeated = {"/".join(path) for path in paths}
        whole = {level for path in paths for level in path}
        for entry in (entry for entry in flat if entry not in repeated):
            paths += [w.split("|") for w in ([entry] if entry in whole else _JOINED.split(entry))]
        tidied = dict.fromkeys(tuple(filter(None, map(tidy, path))) for path in paths)
        return tuple(path for path in tidied if path and not any(map(is_exported_prediction, path)))

    def _camera(self) -> str | None:
        make = tidy(self.exif.text(Base.Make) or self.xmp.first("tiff:Make") or "")
        model = tidy(self.exif.text(Base.Model) or self.xmp.first("tiff:Model") or "")
        brand = make.partition(" ")[0]  # "NIKON CORPORATION" makes the "NIKON D750"
        return (model if brand.lower() in model.lower() else f"{brand} {model}".strip()) or None


def _is_comma_list(text: str) -> bool:
    """A whole list typed into one box, and not a name such as "Curie, Marie, 1867-1934"."""
    if ";" in text or "--" in text or re.search(r", \d{4}-", text):
        return False
    return text.count(",") > 1 or (", " in text and text.islower())
