"""Bytes to text, for files that do not say how they were saved."""

import chardet


def guess_encoding(data: bytes) -> str | None:
    """None for bytes that are not text."""
    return chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
