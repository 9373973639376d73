"""Finds the XMP, IPTC and EXIF in an opened photo, wherever its format keeps them."""

import re
from contextlib import suppress
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD, Base

from searchengine.collection.metadata.iptc import Iptc
from searchengine.text.encoding import decode_text

_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_XMP_PREAMBLE = re.compile(rb"\A(?:[^<]*<\?[^>]*>)+")
_IPTC_RESOURCE, _DIGEST_RESOURCE = 0x0404, 0x0425
_WINDOWS_TAGS = (Base.XPKeywords, Base.XPComment, Base.XPTitle, Base.XPAuthor)
_WANTED_TAGS = (
    *(Base.ImageDescription, Base.Make, Base.Model, Base.Artist, Base.Copyright, Base.Rating),
    *(Base.XMLPacket, Base.DateTimeOriginal, *_WINDOWS_TAGS),
)


class ExifTags:
    def __init__(self, exif: Image.Exif | None = None) -> None:
        self.values: dict[int, Any] = {}
        with suppress(Exception):  # Pillow parses a tag when asked for it, and fails in many ways
            if exif:
                self.values.update((tag, exif[tag]) for tag in _WANTED_TAGS if tag in exif)
                self.values.update(exif.get_ifd(IFD.Exif) if IFD.Exif in exif else {})

    def text(self, tag: int) -> str:
        """EXIF text is meant to be ASCII. Pillow reads whatever is there as Latin-1."""
        if (value := self.values.get(tag)) is None:
            return ""
        if tag == Base.Rating:
            return str(value)
        if tag in _WINDOWS_TAGS:
            return _as_bytes(value).decode("utf-16-le", "ignore").partition("\0")[0]
        return decode_text(_as_bytes(value).partition(b"\0")[0])[0]


def xmp_packets(image: Image.Image | None, tags: ExifTags) -> tuple[bytes, ...]:
    """In UTF-8. Old programs wrote their own code page, under a preamble that says UTF-8."""
    info = image.info if image else {}
    packet = _as_bytes(info.get("xmp") or tags.values.get(Base.XMLPacket))
    # A JPEG segment holds 64 KB. The rest comes in pieces, each after a GUID, a size and an offset.
    pieces = sorted(
        segment.removeprefix(_EXTENDED_XMP)
        for _, segment in getattr(image, "applist", ())
        if segment.startswith(_EXTENDED_XMP)
    )
    packets = [packet or _png_profile(info, "xmp"), b"".join(piece[40:] for piece in pieces)]
    return tuple(decode_text(_XMP_PREAMBLE.sub(b"", each))[0].encode() for each in packets if each)


def iptc_block(image: Image.Image | None, exif: Image.Exif) -> Iptc | None:
    info = image.info if image else {}
    # TIFF calls these arrays of numbers, so their bytes are not to be had by a public call.
    tiff = getattr(exif._info, "_tagdata", {})
    png = _png_profile(info, "iptc") or _png_profile(info, "8bim")
    resources = info.get("photoshop") or _resources(tiff.get(Base.ImageResources) or png)
    bare = png if png.startswith(b"\x1c") else b""
    block = tiff.get(Base.IPTCNAA) or resources.get(_IPTC_RESOURCE) or bare
    return Iptc(block, resources.get(_DIGEST_RESOURCE)) if block else None


def _resources(data: bytes) -> dict[int, bytes]:
    """Photoshop's, by number. Each has a name and a content, both padded to even lengths."""
    resources = {}
    at = max(data.find(b"8BIM", 0, 32), 0)
    while data[at : at + 4] == b"8BIM" and at + 12 <= len(data):
        start = at + 6 + (data[at + 6] // 2 + 1) * 2 + 4
        size = int.from_bytes(data[start - 4 : start])
        resources[int.from_bytes(data[at + 4 : at + 6])] = data[start : start + size]
        at = start + size + size % 2
    return resources


def _png_profile(info: dict[Any, Any], name: str) -> bytes:
    """ImageMagick, digiKam and ExifTool keep these in PNG as hexadecimal, after a heading."""
    try:
        return bytes.fromhex(info.get(f"Raw profile type {name}", "").split("\n", 3)[-1])
    except ValueError:
        return b""


def _as_bytes(value: object) -> bytes:
    """A tag's bytes, whichever TIFF type its writer gave it."""
    if isinstance(value, str):
        return value.encode("latin-1", "replace")
    if isinstance(value, tuple):
        return b"".join(map(_as_bytes, value))
    if isinstance(value, int):
        return bytes([value % 256])
    return value if isinstance(value, bytes) else b""
