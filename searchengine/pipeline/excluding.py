"""Keeps an exclusion on what it was meant for, and says when it matches nothing."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from searchengine.collection.exclusions import Exclusions, places_of
from searchengine.collection.folders import Scan
from searchengine.collection.paths import ancestors, display, is_inside
from searchengine.collection.stamps import size_in
from searchengine.pipeline.stages.scan import Pending
from searchengine.recipes import Settings
from searchengine.store.work import Work

_WITNESSES = 50
"""So many photos from around an excluded place are looked for among the new files."""


def with_exclusions(
    settings: Settings, patterns: Sequence[str], roots: Sequence[bytes]
) -> Settings:
    """Adds the patterns, and notes the places that each stands for today."""
    exclude = list(dict.fromkeys([*settings.exclude, *patterns]))
    settings = replace(settings, exclude=exclude)
    for pattern in exclude:
        places = places_of(pattern, roots)
        if len(PurePath(pattern).parts) > 1 or pattern.startswith("./"):
            # As a path, it starts from the current folder, or else from a folder of photos.
            starts = [os.getcwd()] * (pattern in patterns) + list(map(os.fsdecode, roots))
            paths = [os.path.normpath(os.path.join(start, pattern)) for start in starts]
            places += filter(os.path.lexists, paths)
        settings = _with_places(settings, pattern, places)
    return settings


def without_exclusions(settings: Settings, patterns: Sequence[str]) -> Settings:
    return replace(
        settings,
        exclude=[each for each in settings.exclude if each not in patterns],
        forgotten=[each for each in settings.forgotten if each not in patterns],
        excluded_places={p: at for p, at in settings.excluded_places.items() if p not in patterns},
    )


def follow_moves(
    work: Work, settings: Settings, pending: Sequence[Pending], roots: Sequence[bytes]
) -> tuple[Settings, list[str]]:
    """Carries exclusions to where their surroundings have been moved or copied, and says so."""
    new = [file for file in pending if file.image_id is None]
    notes = []
    for pattern, places in settings.excluded_places.items() if new else ():
        for place in map(os.fsencode, places):
            moved = {*_beside_witnesses(work, place, new), *_under_new_roots(place, new, roots)}
            for path in sorted(moved):
                covering = Exclusions([os.fsdecode(path)], roots).covering
                if any(covering(file.location) for file in new):
                    settings = _with_places(settings, pattern, [os.fsdecode(path)])
                    notes.append(f"The exclusion {pattern} now holds for {display(path)} too.")
    return settings, list(dict.fromkeys(notes))


def exclusion_notes(
    settings: Settings, given: Sequence[str], scans: dict[bytes, Scan]
) -> list[str]:
    """That a pattern such as `*.png` matches nothing is said only when it is given."""
    notes = [
        f"{display(root)} is left out by an exclusion; `searchengine forget` lifts that, or takes "
        "out the folder."
        for root, found in scans.items()
        if found.excluded_by
    ]
    used = {pattern for found in scans.values() for pattern in found.exclusions.used}
    is_all_seen = not any(found.unreadable for found in scans.values())
    for pattern in settings.exclude:
        places = settings.excluded_places.get(pattern, [])
        is_watched = pattern in given or (is_all_seen and (places or "*" not in pattern))
        # It may lie within a folder that another pattern leaves out.
        is_shadowed = any(
            os.path.lexists(place) and is_inside(place, root)
            for place in map(os.fsencode, places)
            for root in scans
        )
        is_used = is_shadowed or used & {pattern, *places} or pattern in settings.forgotten
        if is_watched and not is_used:
            notes.append(f"The exclusion {pattern} matches nothing in the index's folders.")
    return notes


def _with_places(settings: Settings, pattern: str, places: Sequence[str]) -> Settings:
    known = list(dict.fromkeys([*settings.excluded_places.get(pattern, []), *places]))
    added = {pattern: known} if known else {}
    return replace(settings, excluded_places=settings.excluded_places | added)


def _beside_witnesses(work: Work, place: bytes, new: Sequence[Pending]) -> Iterator[bytes]:
    """Where the place would be, going by the names and sizes of the indexed photos nearest it."""
    for anchor in ancestors(place):
        witnesses = work.execute(
            "SELECT location, stamp FROM files WHERE starts_with(lower(path), lower(?)) "
            f"ORDER BY hash(image_id) LIMIT {_WITNESSES}",
            [display(os.path.join(anchor, b""))],
        ).fetchall()
        if witnesses:
            break
    else:
        return
    start = len(anchor.rstrip(os.fsencode(os.sep)))
    tails = defaultdict(list)
    for location, stamp in witnesses:
        tails[os.path.basename(location)].append((location[start:], size_in(stamp)))
    votes = Counter(
        file.location.removesuffix(tail)
        for file in new
        for tail, size in tails.get(file.found.relative.rpartition(b"/")[2], ())
        # An upgrade leaves no stamp to tell the size by.
        if size in ("", size_in(file.found.stamp)) and file.location.endswith(tail)
    )
    yield from (base + place[start:] for base, n in votes.items() if 2 * n >= len(witnesses))


def _under_new_roots(
    place: bytes, new: Sequence[Pending], roots: Sequence[bytes]
) -> Iterator[bytes]:
    """With its old folder gone and forgotten there are no witnesses, so its own name must do."""
    if os.path.exists(os.path.dirname(place)) or any(is_inside(place, root) for root in roots):
        return
    for root in {file.root for file in new}:
        for above in ancestors(place):
            if os.path.lexists(path := os.path.join(root, os.path.relpath(place, above))):
                yield path
