"""The files that a cell names."""

import re

_ALWAYS = re.compile(r"\|\||\^\^|[\n\r\v]|[\s,;|]{1,9}(?=(?:https?|file)://)")
# These also occur inside names, so they part files only after an extension.
_AFTER_EXTENSION = re.compile(r"(?:(?<=\.[a-z]\w\w)|(?<=\.[a-z]\w{3}))\s*[,;|，；、]\s*", re.I)
_EXTENSION = re.compile(r"\.[a-z]\w{2,3}$", re.IGNORECASE)
_LOCAL_PATH = re.compile(
    r"(?:^|[\s\"'])(?:[a-z]:[\\/]|\\\\|file://|~/|/[^\s/]+/)"
    r"|^[^\n:\\/]*+[\\/][^\n:]*\.(?:jpe?g|tiff?|png|jp2|dng)$",
    re.IGNORECASE | re.MULTILINE,
)
_POSITION = re.compile(r"-?\b\d{1,3}\.\d{3,}°?[ NS]*[,; ] ?-?\d{1,3}\.\d{3,}|geo:lat=|\d deg \d+'")


def file_names(cell: str, folder: str = "") -> list[str]:
    """An item of a catalogue can have several files. A bare name is in `folder`."""
    names: list[str] = []
    for part in filter(None, map(str.strip, _ALWAYS.split(cell))):
        names += _AFTER_EXTENSION.split(part) if _EXTENSION.search(part) else [part]
    return [
        f"{folder}/{name}" if folder and not {"/", "\\"} & set(name) else name for name in names
    ]


def reveals_location(text: str) -> bool:
    """Whether it holds a path on somebody's computer, or a position on the Earth."""
    return bool(_LOCAL_PATH.search(text) or _POSITION.search(text))
