"""A hash of a file's picture that leaves out its metadata.

Photo programs rewrite metadata in place but copy the compressed pixels as they are, so those
bytes identify a picture, with no decoding and whatever the decoder's version. People's
corrections hang on these keys: what goes into them must never change.
"""

import struct
from collections.abc import Iterator

import xxhash
from PIL import Image, TiffImagePlugin

from searchengine.collection.images import jpeg
from searchengine.collection.images.boxes import Data, Span, codestream_spans, heif_spans


def picture_key(image: Image.Image, data: Data) -> str:
    """The key of an opened image, whose file holds `data`."""
    if image.format == "GIF":  # small, lossless, and its metadata lies between its frames
        data = repr(image.size).encode() + image.convert("RGBA").tobytes()
    digest = xxhash.xxh3_128()
    with memoryview(data) as view:
        for start, end in list(_picture_spans(image, data)) or [(0, len(data))]:
            digest.update(view[start:end])
    return digest.hexdigest()


def _picture_spans(image: Image.Image, data: Data) -> Iterator[Span]:
    if image.format in ("JPEG", "MPO"):
        yield from jpeg.picture_spans(data)
    elif image.format == "PNG":
        wanted = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
        yield from (span for name, span in png_chunks(data) if name in wanted)
    elif image.format == "WEBP":
        yield from _webp_spans(data)
    elif image.format in ("AVIF", "HEIF"):
        yield from heif_spans(data)
    elif image.format in ("JPEG2000", "JXL"):
        yield from codestream_spans(data)
    elif isinstance(image, TiffImagePlugin.TiffImageFile):
        yield from _tiff_spans(image.tag_v2)


def png_chunks(data: Data) -> Iterator[tuple[bytes, Span]]:
    at = 8
    while at + 8 <= len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        if name == b"IEND":
            return
        yield name, (at + 8, at + 8 + length)
        at += length + 12


def _webp_spans(data: Data) -> Iterator[Span]:
    at = 12
    while at + 8 <= len(data):
        name, length = struct.unpack_from("<4sI", data, at)
        if name in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            yield at + 8, at + 8 + length
        at += 8 + length + length % 2


def _tiff_spans(tags: TiffImagePlugin.ImageFileDirectory_v2) -> Iterator[Span]:
    starts = tags.get(TiffImagePlugin.TILEOFFSETS) or tags.get(TiffImagePlugin.STRIPOFFSETS, ())
    lengths = tags.get(TiffImagePlugin.TILEBYTECOUNTS) or tags.get(
        TiffImagePlugin.STRIPBYTECOUNTS, ()
    )
    for start, length in zip(starts, lengths, strict=False):
        yield start, start + length
