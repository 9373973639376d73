"""What a file says about itself, from its XMP, IPTC and EXIF taken together.

The Metadata Working Group's rule settles disagreements: XMP wins, unless the stored digest shows
that a program which knows nothing of XMP has since changed the IPTC block.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

from searchengine.collection.images.opening import valid_orientation
from searchengine.collection.metadata import iptc as iim
from searchengine.collection.metadata.iptc import Iptc
from searchengine.collection.metadata.xmp import Xmp
from searchengine.text.boilerplate import is_boilerplate
from searchengine.text.dates import DateSpan, parse_span
from searchengine.text.encoding import decode_text
from searchengine.text.fields import Field
from searchengine.text.words import (
    IPTC_KEYWORD_BYTES,
    Keyword,
    is_exported_prediction,
    merged,
    path_keywords,
    tidy,
)

_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_XMP_PREAMBLE = re.compile(rb"\A(?:[^<]*<\?[^>]*>)+")
_IPTC_RESOURCE, _DIGEST_RESOURCE = 0x0404, 0x0425


@dataclass(frozen=True)
class Metadata:
    paths: tuple[tuple[str, ...], ...] = ()  # the keywords, each from the root of its hierarchy
    names: tuple[Keyword, ...] = ()  # from the fields for people and places
    caption: str | None = None
    date: DateSpan | None = None
    fields: tuple[Field, ...] = ()
    camera: str | None = None
    orientation: int | None = None  # XMP's; a photo's own comes with opening it

    @property
    def keywords(self) -> tuple[Keyword, ...]:
        return merged([*(word for path in self.paths for word in path_keywords(path)), *self.names])


def sidecar_metadata(packet: bytes) -> Metadata:
    """Raises `ValueError` for a damaged file, of which a salvaged part could misspell words."""
    return _reconcile(Xmp(packet), Iptc(), {})


def embedded_metadata(image: Image.Image | None, exif: Image.Exif) -> Metadata:
    """`image` is None for a RAW file of which only the tags were read."""
    info = image.info if image else {}
    tags = _exif_tags(exif)
    packets = _xmp_packets(image, tags)
    block, digest = _iptc_block(image, exif)
    if not (packets or block or tags or info.get("Description")):
        return Metadata()
    xmp = Xmp()
    with suppress(ValueError):  # damaged XMP leaves the other two
        xmp = Xmp(*map(_as_utf_8, packets), salvage=True)
    return _reconcile(xmp, Iptc(block, digest), tags, info.get("Description"))


def _reconcile(
    xmp: Xmp, iptc: Iptc, tags: dict[int, Any], png_description: str | None = None
) -> Metadata:
    captions = [xmp.first("dc:description"), *iptc.values(iim.CAPTION)]
    if iptc.is_newer_than_xmp:
        captions.reverse()
    captions += [_exif_text(tags.get(Base.ImageDescription)), _windows_text(tags, Base.XPComment)]
    tidied = (tidy(caption) for caption in [*captions, png_description] if caption)
    dates = [
        _exif_text(tags.get(Base.DateTimeOriginal)),
        xmp.first("exif:DateTimeOriginal", "photoshop:DateCreated"),
        *iptc.values(iim.DATE_CREATED),
        _exif_text(tags.get(Base.DateTimeDigitized)),
        xmp.first("xmp:CreateDate"),
    ]
    names = xmp.names()
    if not any(name.kind == "place" for name in names):
        places = iptc.values(*iim.PLACES)
        names += tuple(word for place in places for word in path_keywords([place], "place"))
    return Metadata(
        paths=_keyword_paths(xmp, iptc, tags),
        names=names,
        caption=next((caption for caption in tidied if not is_boilerplate(caption)), None),
        date=next(filter(None, (parse_span(date) for date in dates if date)), None),
        fields=tuple(_fields(xmp, iptc)),
        camera=_camera(xmp, tags),
        orientation=valid_orientation(xmp.first("tiff:Orientation")),
    )


def _fields(xmp: Xmp, iptc: Iptc) -> Iterator[Field]:
    for name, property_name, datasets in (
        ("title", "dc:title", [iim.TITLE]),
        ("headline", "photoshop:Headline", [iim.HEADLINE]),
        ("creator", "dc:creator", [iim.CREATOR]),
        ("credit", "photoshop:Credit", [iim.CREDIT]),
        ("rights", "dc:rights", [iim.RIGHTS]),
        ("rating", "xmp:Rating", []),
        ("identifier", "dc:identifier", []),
    ):
        for value in xmp.values(property_name) or iptc.values(*datasets):
            yield Field(name, tidy(value), "identifier" if name == "identifier" else None)


def _keyword_paths(xmp: Xmp, iptc: Iptc, tags: dict[int, Any]) -> tuple[tuple[str, ...], ...]:
    flat, older = xmp.values("dc:subject"), iptc.values(iim.KEYWORDS)
    if older and (iptc.is_newer_than_xmp or not xmp.has("dc:subject")):
        whole = {w.encode()[:IPTC_KEYWORD_BYTES].decode(errors="ignore"): w for w in flat}
        flat = [whole.get(word, word) for word in older]
    elif not xmp.has("dc:subject"):
        flat = [_windows_text(tags, Base.XPKeywords)]
    paths = xmp.hierarchy()
    if not paths and len(flat) == 1 and flat[0].count(",") > 1 and ";" not in flat[0]:
        flat = flat[0].split(",")  # a whole list typed into one box
    # Windows repeats each whole path among the flat keywords.
    repeated = {"/".join(path) for path in paths}
    words = [word for entry in flat if entry not in repeated for word in entry.split(";")]
    paths += [word.split("|") for word in words]
    tidied = (tuple(filter(None, map(tidy, path))) for path in paths)
    return tuple(p for p in dict.fromkeys(tidied) if p and not any(map(is_exported_prediction, p)))


def _camera(xmp: Xmp, tags: dict[int, Any]) -> str | None:
    make = tidy(_exif_text(tags.get(Base.Make)) or xmp.first("tiff:Make") or "")
    model = tidy(_exif_text(tags.get(Base.Model)) or xmp.first("tiff:Model") or "")
    brand = make.partition(" ")[0]  # "NIKON CORPORATION" makes the "NIKON D750"
    return (model if brand.lower() in model.lower() else f"{brand} {model}".strip()) or None


def _exif_tags(exif: Image.Exif) -> dict[int, Any]:
    wanted = [Base.ImageDescription, Base.Make, Base.Model, Base.XPKeywords, Base.XPComment]
    wanted += [Base.XMLPacket, Base.DateTimeOriginal]
    tags: dict[int, Any] = {}
    with suppress(Exception):  # Pillow parses a tag when asked for it, and fails in many ways
        tags.update((tag, exif[tag]) for tag in wanted if tag in exif)
        if IFD.Exif in exif:
            tags.update(exif.get_ifd(IFD.Exif))
    return tags


def _exif_text(value: object) -> str:
    """EXIF text is meant to be ASCII. Pillow reads whatever is there as Latin-1."""
    return decode_text(_as_bytes(value).partition(b"\0")[0])[0]


def _windows_text(tags: dict[int, Any], tag: int) -> str:
    return _as_bytes(tags.get(tag)).decode("utf-16-le", "ignore").partition("\0")[0]


def _as_bytes(value: object) -> bytes:
    """A tag's bytes, whichever TIFF type its writer gave it."""
    if isinstance(value, str):
        return value.encode("latin-1", "replace")
    if isinstance(value, tuple):
        return b"".join(map(_as_bytes, value))
    if isinstance(value, int):
        return bytes([value % 256])
    return value if isinstance(value, bytes) else b""


def _xmp_packets(image: Image.Image | None, tags: dict[int, Any]) -> list[bytes]:
    info = image.info if image else {}
    packet = _as_bytes(info.get("xmp") or tags.get(Base.XMLPacket)) or _png_profile(info, "xmp")
    # A JPEG segment holds 64 KB. The rest comes in pieces, each after a GUID, a size and an offset.
    pieces = sorted(
        segment.removeprefix(_EXTENDED_XMP)
        for _, segment in getattr(image, "applist", ())
        if segment.startswith(_EXTENDED_XMP)
    )
    return list(filter(None, [packet, b"".join(piece[40:] for piece in pieces)]))


def _as_utf_8(packet: bytes) -> bytes:
    """Old programs wrote their own code page, under a preamble that says UTF-8."""
    return decode_text(_XMP_PREAMBLE.sub(b"", packet))[0].encode()


def _iptc_block(image: Image.Image | None, exif: Image.Exif) -> tuple[bytes, bytes | None]:
    """The block and its stored digest."""
    info = image.info if image else {}
    if resources := info.get("photoshop"):
        return resources.get(_IPTC_RESOURCE, b""), resources.get(_DIGEST_RESOURCE)
    # TIFF calls the block an array of numbers, so its bytes are not to be had by a public call.
    if block := getattr(exif._info, "_tagdata", {}).get(Base.IPTCNAA):
        return block, None
    block = _png_profile(info, "iptc")  # sometimes inside a Photoshop resource
    return block[max(block.find(b"\x1c"), 0) :], None


def _png_profile(info: dict[Any, Any], name: str) -> bytes:
    """ImageMagick, digiKam and ExifTool keep these in PNG as hexadecimal, after a heading."""
    try:
        return bytes.fromhex(info.get(f"Raw profile type {name}", "").split("\n", 3)[-1])
    except ValueError:
        return b""
