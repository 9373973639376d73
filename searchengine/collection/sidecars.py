"""Gives each photo of a folder its sidecars and its RAW companion, going by their names."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from searchengine.collection import formats


class FoundFile(NamedTuple):
    """A photo. Every path is relative to the root, with `/` between folders."""

    relative: bytes
    stamp: str  # changes whenever the file, a sidecar or a companion does
    sidecars: tuple[bytes, ...] = ()  # the most specific first: x.jpg.xmp, then x.xmp
    companions: tuple[bytes, ...] = ()  # the RAW of a RAW+JPEG pair


def photos_in(folder: bytes) -> Mapping[bytes, FoundFile]:
    """The photos directly in a folder, by name, with their sidecars but no stamps."""
    try:
        names = [name for name in os.listdir(folder) if not name.startswith(b".")]
    except OSError:
        return {}
    return {file.relative: file for file in group_files(b"", dict.fromkeys(sorted(names), ""))}


def find_file(path: bytes) -> FoundFile:
    """One photo with its sidecars, relative to its own folder, which is not listed."""
    folder, name = os.path.split(path)
    stem = name.rpartition(b".")[0]

    def existing(stems: list[bytes], suffixes: Iterable[bytes]) -> list[bytes]:
        names = [b"%b.%b" % (s, case) for s in stems for e in suffixes for case in (e, e.upper())]
        return [near for near in names if os.path.exists(os.path.join(folder, near))]

    raws = existing([stem], sorted(formats.RAW))
    present = raws + existing([name, stem, *raws], [b"xmp"])
    found = group_files(b"", dict.fromkeys([name, *present], ""))
    return next((file for file in found if file.relative == name), FoundFile(name, ""))


def group_files(folder: bytes, stamps: dict[bytes, str]) -> list[FoundFile]:
    """Gives each photo of one folder its sidecars and its RAW companion."""
    photos, raws, sidecars = [], defaultdict(list), defaultdict(list)
    for name in stamps:
        stem, _, suffix = name.lower().rpartition(b".")
        if suffix == b"xmp":
            sidecars[stem].append(name)
        elif suffix in formats.RAW:
            raws[stem].append(name)
        elif suffix in formats.PHOTOS:
            photos.append((name, stem, suffix))
    if not raws and not sidecars:
        return [FoundFile(folder + name, stamps[name]) for name, _, _ in photos]

    def found(name: bytes, stem: bytes, companions: list[bytes]) -> FoundFile:
        # Beside a RAW, x.xmp is the RAW's. A TIFF made from it may be turned another way.
        is_derived = stem in raws and not companions and name not in raws[stem]
        owners = [name.lower(), *([] if is_derived else [stem]), *map(bytes.lower, companions)]
        own = [sidecar for owner in owners for sidecar in sidecars.get(owner, ())]
        return FoundFile(
            folder + name,
            "|".join(stamps[member] for member in [name, *own, *companions]),
            tuple(folder + sidecar for sidecar in own),
            tuple(folder + companion for companion in companions),
        )

    files, paired = [], set()
    for name, stem, suffix in photos:
        pairs = suffix in formats.JPEG or (suffix in formats.HEIC and formats.is_installed("heic"))
        files.append(found(name, stem, raws.get(stem, []) if pairs else []))
        if pairs:
            paired.add(stem)
    lone = [(name, stem) for stem, names in raws.items() if stem not in paired for name in names]
    return files + [found(name, stem, []) for name, stem in lone]
