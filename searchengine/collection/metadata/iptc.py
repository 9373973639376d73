"""Reads the older IPTC block (IIM), which newsrooms and archives still write."""

import hashlib
from collections import defaultdict

from searchengine.text.encoding import decode_text

KEYWORDS, DATE_CREATED, TIME_CREATED, CAPTION = 25, 55, 60, 120
TITLE, CREATOR, HEADLINE, CREDIT, RIGHTS = 5, 80, 105, 110, 116
PLACES = (92, 90, 95, 101)  # sublocation, city, state, country
_CHARACTER_SET, _UTF_8 = (1, 90), b"\x1b%G"


class Iptc:
    """`digest` is the block's MD5 as of the last time that a program copied it to XMP."""

    def __init__(self, block: bytes = b"", digest: bytes | None = None) -> None:
        self._fields = _datasets(block)
        # TIFF pads the block to four bytes, and programs differ on hashing the padding.
        hashes = (hashlib.md5(b, usedforsecurity=False) for b in (block, block.rstrip(b"\0")))
        self.is_newer_than_xmp = bool(digest and any(digest)) and all(
            digest != hashed.digest() for hashed in hashes
        )

    def values(self, *fields: int) -> list[str]:
        # Decoded together, since the more text there is, the surer its encoding.
        values = [value for field in fields for value in self._fields[2, field]]
        if not (data := b"\n".join(b" ".join(value.splitlines()) for value in values)):
            return []
        if _UTF_8 in self._fields[_CHARACTER_SET]:
            return data.decode(errors="ignore").split("\n")  # a length limit can cut a letter
        return decode_text(data)[0].split("\n")


def _datasets(block: bytes) -> defaultdict[tuple[int, int], list[bytes]]:
    """Values by record and dataset number. Pillow's parser gives up on padding or damage."""
    fields = defaultdict(list)
    at = 0
    while at + 5 <= len(block) and block[at] == 0x1C:
        start, length = at + 5, int.from_bytes(block[at + 3 : at + 5])
        if length >= 0x8000:  # the length of the length
            start += length - 0x8000
            length = int.from_bytes(block[at + 5 : start])
        if value := block[start : start + length].rstrip(b"\0"):
            fields[block[at + 1], block[at + 2]].append(value)
        at = start + length
    return fields
