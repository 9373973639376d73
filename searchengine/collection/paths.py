"""Paths as bytes. Within a folder of the collection, `/` parts the names on every system."""

import os


def display(path: bytes) -> str:
    """The path as valid Unicode. Bytes that are not UTF-8 show as `\\xe9`."""
    return path.decode("utf-8", "backslashreplace")


def location(root: bytes, relative: bytes) -> bytes:
    """In the system's own form, so that it can be compared with the paths that people give."""
    return os.path.normpath(os.path.join(root, relative))


def is_inside(path: bytes, folder: bytes) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path != folder and path.startswith(os.path.join(folder, b""))


def ancestors(path: bytes) -> list[bytes]:
    """The nearest first."""
    parent = os.path.dirname(path)
    return [] if parent == path else [parent, *ancestors(parent)]
