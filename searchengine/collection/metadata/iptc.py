"""Reads the older IPTC block (IIM), which newsrooms and archives still write."""

import hashlib
from collections import defaultdict
from functools import cached_property

from searchengine.text.encoding import decode_text

KEYWORDS, DATE_CREATED, CAPTION = 25, 55, 120
TITLE, CREATOR, HEADLINE, CREDIT, RIGHTS = 5, 80, 105, 110, 116
PLACES = (92, 90, 95, 101)  # sublocation, city, state, country
_TEXT_DATASETS = range(3, 123)  # the others are numbers, previews and the like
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
        return [value for field in fields for value in self._texts.get(field, ())]

    @cached_property
    def _texts(self) -> dict[int, list[str]]:
        # Decoded together, since the more text there is, the surer its encoding.
        found = [
            (number, b" ".join(value.splitlines()))
            for (record, number), values in self._fields.items()
            if record == 2 and number in _TEXT_DATASETS
            for value in values
        ]
        data = b"\n".join(value for _, value in found)
        if _UTF_8 in self._fields.get(_CHARACTER_SET, ()):
            text = data.decode(errors="ignore")  # a length limit can cut a letter
        else:
            text = decode_text(data)[0]
        texts = defaultdict(list)
        for (number, _), value in zip(found, text.split("\n"), strict=False):
            texts[number].append(value)
        return texts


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
