"""Reads the boxes of ISO media files, which HEIF, AVIF, JPEG 2000 and JPEG XL are made of."""

from collections.abc import Iterator
from mmap import mmap

Data = bytes | mmap
Span = tuple[int, int]  # start, end

CODESTREAM_BOXES = (b"jp2c", b"jxlc", b"jxlp")
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_EXIF_UUID = b"JpgTiffExif->JP2"
_ICC_METHODS = (2, 3)
_MAX_UNPACKED_BYTES = 16 << 20


class _Fields:
    """Reads the big-endian numbers of an ISO media box, one after another."""

    def __init__(self, data: Data, at: int) -> None:
        self.data, self.at = data, at

    def take(self, size: int) -> int:
        self.at += size
        if self.at > len(self.data):
            raise EOFError("the file is truncated")
        return int.from_bytes(self.data[self.at - size : self.at])


def boxes_in(data: Data, at: int, end: int) -> Iterator[tuple[bytes, Span]]:
    while at + 8 <= end:
        fields = _Fields(data, at)
        size, name = fields.take(4), fields.take(4).to_bytes(4)
        size = fields.take(8) if size == 1 else size or end - at
        yield name, (fields.at, at + size)
        at = max(at + size, fields.at)


def heif_spans(data: Data) -> Iterator[Span]:
    """The coded items of a HEIF or AVIF file (ISO 14496-12, `iinf` and `iloc`)."""
    meta = next((span for name, span in boxes_in(data, 0, len(data)) if name == b"meta"), None)
    boxes = dict(boxes_in(data, meta[0] + 4, meta[1])) if meta else {}
    if b"iinf" not in boxes or b"iloc" not in boxes:
        return
    start, end = boxes[b"iinf"]
    coded = set()
    for _, (at, _) in boxes_in(data, start + (8 if data[start] else 6), end):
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


def codestream_spans(data: Data) -> Iterator[Span]:
    """The coded pixels of a JPEG 2000 or JPEG XL file. A bare codestream has no boxes."""
    return (span for name, span in top_boxes(data) if name in CODESTREAM_BOXES)


def boxed_metadata(data: Data) -> dict[str, bytes]:
    """The tags of a JPEG 2000 or JPEG XL file, and the former's profile, as Pillow's `info`."""
    found: dict[str, bytes] = {}
    for name, (start, end) in top_boxes(data):
        content = b"" if name in CODESTREAM_BOXES else data[start:end]
        if name == b"brob":
            from imagecodecs import brotli_decode

            name, content = content[:4], bytes(brotli_decode(content[4:], out=_MAX_UNPACKED_BYTES))
        if name == b"xml " and b"adobe:ns:meta/" in content:
            found["xmp"] = content
        elif name == b"Exif":
            found["exif"] = content[4 + int.from_bytes(content[:4]) :]
        elif name == b"uuid" and content[:16] in (_XMP_UUID, _EXIF_UUID):
            found["xmp" if content[:16] == _XMP_UUID else "exif"] = content[16:]
        elif name == b"jp2h":
            for inner, (at, stop) in boxes_in(data, start, end):
                if inner == b"colr" and data[at] in _ICC_METHODS:
                    found.setdefault("icc_profile", data[at + 3 : stop])
    return found


def top_boxes(data: Data) -> Iterator[tuple[bytes, Span]]:
    has_signature_box = data[:4] == (12).to_bytes(4)
    return boxes_in(data, 0, len(data) if has_signature_box else 0)
