"""Bytes to text, for files that do not say how they were saved."""

import chardetng_py
import webencodings


def decode_text(data: bytes) -> tuple[str, str]:
    """The text and the name of its encoding, found as Firefox finds that of a web page."""
    label = chardetng_py.detect(data, allow_utf8=True).replace("cp874", "windows-874")
    text, encoding = webencodings.decode(data, label)
    return text, encoding.name
