"""A hash of a file's picture that leaves out its metadata.

Photo programs rewrite metadata in place but copy the compressed pixels as they are, so those
bytes identify a picture, with no decoding and whatever the decoder's version. People's
corrections hang on these keys: what goes into them must never change.
"""

import struct
from collections.abc import Iterator
from mmap import mmap

import xxhash
from PIL import Image, TiffImagePlugin

from searchengine.collection.images import jpeg

Data = bytes | mmap
Span = tuple[int, int]  # start, end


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
        yield from _heif_spans(data)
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


class _Fields:
    """Reads the big-endian numbers of an ISO media box, one after another."""

    def __init__(self, data: Data, at: int) -> None:
        self.data, self.at = data, at

    def take(self, size: int) -> int:
        self.at += size
        if self.at > len(self.data):
            raise EOFError("the file is truncated")
        return int.from_bytes(self.data[self.at - size : self.at])


def _boxes(data: Data, at: int, end: int) -> Iterator[tuple[bytes, Span]]:
    while at + 8 <= end:
        fields = _Fields(data, at)
        size, name = fields.take(4), fields.take(4).to_bytes(4)
        size = fields.take(8) if size == 1 else size or end - at
        yield name, (fields.at, at + size)
        at = max(at + size, fields.at)


def _heif_spans(data: Data) -> Iterator[Span]:
    """The coded items of a HEIF or AVIF file (ISO 14496-12, `iinf` and `iloc`)."""
    meta = next((span for name, span in _boxes(data, 0, len(data)) if name == b"meta"), None)
    boxes = dict(_boxes(data, meta[0] + 4, meta[1])) if meta else {}
    if b"iinf" not in boxes or b"iloc" not in boxes:
        return
    start, end = boxes[b"iinf"]
    coded = set()
    for _, (at, _) in _boxes(data, start + (8 if data[start] else 6), end):
        entry = _Fields(data, at + 4)
        item, _, kind = entry.take(4 if data[at] > 2 else 2), entry.take(2), entry.take(4)
        if kind.to_bytes(4) not in (b"Exif", b"mime", b"uri ", b"iptc"):
            coded.add(item)
    yield from (span for item, span in _item_extents(data, boxes[b"iloc"][0]) if item in coded)


def _item_extents(data: Data, at: int) -> Iterator[tuple[int, Span]]:
    version, fields = data[at], _Fields(data, at + 4)
    offset_size, length_size = divmod(fields.take(1), 16)
    base_size, index_size = divmod(fields.take(1), 16)
    id_size = 4 if version == 2 else 2
    for _ in range(fields.take(id_size)):
        item = fields.take(id_size)
        in_file = not version or fields.take(2) % 16 == 0
        fields.take(2)  # data reference
        base = fields.take(base_size)
        for _ in range(fields.take(2)):
            fields.take(index_size if version else 0)
            start, length = base + fields.take(offset_size), fields.take(length_size)
            if in_file:
                yield item, (start, start + length)
