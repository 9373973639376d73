"""The little that is needed of a JPEG file's structure (ITU T.81, annex B)."""

import re
from collections.abc import Iterator
from mmap import mmap

import numpy as np

END_MARKER = b"\xff\xd9"
_SEARCHED_AT_ONCE = 1 << 17
# A scan of one component: its number, its tables, and the first coefficient that it holds.
_SINGLE_SCAN = re.compile(rb"\xff\xda\x00\x08\x01(.).(.)", re.DOTALL)


def picture_spans(data: bytes | mmap) -> Iterator[tuple[int, int]]:
    """The tables and scans: no APP or comment segment, and nothing from the end marker on."""
    for marker, start, end in _segments(data):
        if marker == 0xDA:
            yield start, _end_of_scans(data, start)
        elif marker < 0xE0:
            yield start, end


def coarse_scans(data: bytes | mmap, components: int) -> bytes | None:
    """A progressive JPEG without the later scans, whose detail cannot show at 1/8 scale.

    At 12 megapixels it decodes in 40 ms in place of 170, and pixels differ by 0.6 in 255.
    """
    *_, (_, first_scan, _) = _segments(data)
    begun = set[bytes]()
    for scan in _SINGLE_SCAN.finditer(data, first_scan):
        if len(begun) == components:
            return data[: scan.start()] + END_MARKER
        if scan[2] == b"\x01":
            begun.add(scan[1])
    return None


def _end_of_scans(data: bytes | mmap, start: int) -> int:
    """On compressed data, `find` takes several times as long."""
    for at in range(start, len(data), _SEARCHED_AT_ONCE):
        block = np.frombuffer(data[at : at + _SEARCHED_AT_ONCE + 1], np.uint8)
        ends = (block[:-1] == END_MARKER[0]) & (block[1:] == END_MARKER[1])
        if ends.any():
            return at + int(ends.argmax())
    return len(data)


def _segments(data: bytes | mmap) -> Iterator[tuple[int, int, int]]:
    """Each marker with its segment's start and end, up to the header of the first scan."""
    at = 2
    while (at := data.find(b"\xff", at)) >= 0:
        marker = data[at + 1]
        if marker in (0x00, 0xFF) or 0xD0 <= marker <= 0xD9:  # padding, or has no length
            at += 1
            continue
        end = at + 2 + int.from_bytes(data[at + 2 : at + 4])
        yield marker, at, end
        if marker == 0xDA:
            return
        at = end
