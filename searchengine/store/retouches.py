"""Passes what was said of a picture on to the picture that a retouch made of it."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from searchengine.store.entries import Correction
from searchengine.store.named_regions import reoriented, turned

Numbered = tuple[int, Correction]


def follow_retouches(entries: Iterable[Numbered]) -> list[Numbered]:
    """Each entry about a picture, and a copy for each picture that inherits it, oldest first.

    `entries` are in order of time and include the retouches. A copy keeps its entry's number.
    """
    listed = [(number, entry) for number, entry in entries if entry.picture_key]
    by_picture: dict[str | None, dict[int, Correction]] = defaultdict(dict)
    # A page may still show the old picture for a moment after its file was read again.
    in_place: dict[tuple[str | None, str | None], Correction] = {}
    for number, entry in listed:
        if entry.action == "retouch":
            in_place[entry.picture_key, entry.path] = entry
            in_place.pop((entry.retouched.picture_key, entry.path), None)
            passed_on, retouch = dict(by_picture[entry.picture_key]), entry
        else:
            by_picture[entry.picture_key][number] = entry
            if (entry.picture_key, entry.path) not in in_place:
                continue
            passed_on, retouch = {number: entry}, in_place[entry.picture_key, entry.path]
        heir = by_picture[retouch.retouched.picture_key]
        for earlier, each in passed_on.items():
            heir.setdefault(earlier, _inherited(each, retouch))
    found = [pair for entries in by_picture.values() for pair in entries.items()]
    return sorted(found, key=lambda pair: pair[0])


def _inherited(entry: Correction, retouch: Correction) -> Correction:
    became = retouch.retouched
    heir = msgspec.structs.replace(
        entry, picture_key=became.picture_key, orientation=became.orientation
    )
    if entry.action != "region":
        return heir
    if not (became.turn and entry.orientation and retouch.orientation):
        # Its outline stays, to tell which name replaced which, but fits no region.
        return msgspec.structs.replace(heir, orientation=None)
    outline = reoriented(str(entry.value), entry.orientation, retouch.orientation)
    return msgspec.structs.replace(heir, value=turned(outline, became.turn))
