"""Bytes to text, for files that do not say how they were saved."""

from chardetng_py import detect
from webencodings import decode


def decode_text(data: bytes) -> tuple[str, str]:
    """The text and the name of its encoding, found as Firefox finds that of a web page."""
    # The two libraries spell Thai's code page differently.
    text, encoding = decode(data, detect(data, allow_utf8=True).replace("cp874", "windows-874"))
    return text, encoding.name
