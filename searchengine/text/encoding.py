"""Bytes to text, for files that do not say how they were saved."""

from turbohtml.detect import detect


def decode_text(data: bytes) -> tuple[str, str]:
    """The text and the name of its encoding, found as Firefox finds that of a web page."""
    found = detect(data)
    return data.decode(found.codec or "utf-8").removeprefix("\ufeff"), found.encoding or "UTF-8"
