"""Gives each photo of a folder its sidecars and its RAW companion, going by their names."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from searchengine.collection import formats
from searchengine.collection.metadata.takeout import pair_takeout

_NOT_UTF_8 = re.compile("[\udc80-\udcff]")


class FoundFile(NamedTuple):
    """A photo. Every path is relative to the root, with `/` between folders."""

    relative: bytes
    stamp: str  # changes whenever the file, a sidecar or a companion does
    sidecars: tuple[bytes, ...] = ()  # the most specific first: x.jpg.xmp, then x.xmp
    companions: tuple[bytes, ...] = ()  # the RAW of a RAW+JPEG pair
    takeout: bytes | None = None  # Google Takeout's JSON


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
    present += existing([name], [b"json", b"supplemental-metadata.json"])
    found = group_files(b"", dict.fromkeys([name, *present], ""))
    return next((file for file in found if file.relative == name), FoundFile(name, ""))


def group_files(folder: bytes, stamps: dict[bytes, str]) -> list[FoundFile]:
    """Gives each photo of one folder its sidecars and its RAW companion."""
    photos, raws, sidecars, documents = [], defaultdict(list), defaultdict(list), {}
    for name in stamps:
        stem, _, suffix = _folded(name).rpartition(b".")
        if suffix == b"xmp":
            sidecars[stem].append(name)
        elif suffix == b"json":
            documents[_folded(name).decode()] = name
        elif suffix in formats.RAW:
            raws[stem].append(name)
        elif suffix in formats.PHOTOS:
            photos.append((name, stem, suffix))
    if not (raws or sidecars or documents):
        return [FoundFile(folder + name, stamps[name]) for name, _, _ in photos]
    takeout = {}
    if documents:
        names = [*(name for name, _, _ in photos), *chain(*raws.values())]
        takeout = pair_takeout((_folded(name).decode() for name in names), documents)
    stems = {name.rpartition(b".")[0] for name, _, _ in photos}

    def sidecars_of(owner: bytes) -> list[bytes]:
        """If a.jpg and A.jpg are two photos, a sidecar that names one is not the other's."""
        return [
            sidecar
            for sidecar in sidecars.get(_folded(owner), ())
            if (named := sidecar[:-4]) == owner or not (named in stamps or named in stems)
        ]

    def found(name: bytes, stem: bytes, companions: list[bytes]) -> FoundFile:
        # Beside a RAW, x.xmp is the RAW's. A TIFF made from it may be turned another way.
        is_derived = stem in raws and not companions and name not in raws[stem]
        owners = [name, *([] if is_derived else [name.rpartition(b".")[0]]), *companions]
        own = [sidecar for owner in owners for sidecar in sidecars_of(owner)]
        document = takeout.get(_folded(name).decode())
        return FoundFile(
            folder + name,
            "|".join(stamps[member] for member in [name, *own, *companions, document] if member),
            tuple(folder + sidecar for sidecar in own),
            tuple(folder + companion for companion in companions),
            document and folder + document,
        )

    files, paired = [], set()
    for name, stem, suffix in photos:
        pairs = suffix in formats.JPEG or (suffix in formats.HEIC and formats.is_installed("heic"))
        files.append(found(name, stem, raws.get(stem, []) if pairs else []))
        if pairs:
            paired.add(stem)
    lone = [(name, stem) for stem, names in raws.items() if stem not in paired for name in names]
    return files + [found(name, stem, []) for name, stem in lone]


def _folded(name: bytes) -> bytes:
    """The same whether a Mac, Windows or an old Linux wrote the name, in whichever case."""
    if name.isascii():
        return name.lower()
    text = _NOT_UTF_8.sub(
        lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "backslashreplace"),
        name.decode("utf-8", "surrogateescape"),
    )
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold()).encode()
