"""Finds the photo that each row of a table names.

A row is tried as an exact path first. Failing that it is compared without regard to case, Unicode
form, kind of slash or extension, and from the end of the path, since a table often comes from
another computer. A row that could mean several photos is given to none of them.
"""

import os
import posixpath
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from urllib.parse import unquote

from searchengine.collection import formats
from searchengine.collection.folders import display
from searchengine.collection.tables.reading import Row
from searchengine.text.words import word_key

Parts = tuple[str, ...]


@dataclass
class Matching:
    matched: list[tuple[int, Row]] = field(default_factory=list)  # the file's position, its row
    unmatched: list[Row] = field(default_factory=list)
    ambiguous: list[Row] = field(default_factory=list)


def match_rows(
    rows: Sequence[Row], table_folder: bytes, files: Sequence[tuple[bytes, bytes]]
) -> Matching:
    """`files` holds each photo's root and its path from there."""
    finder = _Finder(table_folder, files)
    # Sorted from their ends, names that share a file name come together.
    names = sorted({row.file for row in rows}, key=lambda name: name.lower()[::-1])
    found = {name: finder.find(name) for name in names}
    _settle_rival_claims(found)
    matching = Matching()
    for row in rows:
        candidates = found[row.file].files
        if len(candidates) == 1 and not found[row.file].is_contested:
            matching.matched.append((candidates[0], row))
        else:
            (matching.ambiguous if candidates else matching.unmatched).append(row)
    return matching


@dataclass
class _Found:
    files: list[int]
    # For a row whose path agrees with the file's only at the end: the folders in which it
    # differs, and the number of parts that agree.
    moved_from: Parts | None = None
    shared: int = sys.maxsize
    is_contested: bool = False  # rows for other folders fit the file as well


def _settle_rival_claims(found: dict[str, _Found]) -> None:
    """With only `2019/a.jpg` indexed, a row for `2020/a.jpg` must not land on it."""
    claims = defaultdict(list)
    for claim in found.values():
        if len(claim.files) == 1:
            claims[claim.files[0]].append(claim)
    for rivals in claims.values():
        most = max(claim.shared for claim in rivals)
        is_tie = len({claim.moved_from for claim in rivals if claim.shared == most}) > 1
        for claim in rivals:
            claim.files = claim.files if claim.shared == most else []
            claim.is_contested = is_tie


class _Finder:
    def __init__(self, table_folder: bytes, files: Sequence[tuple[bytes, bytes]]) -> None:
        self.table_folder = os.path.abspath(table_folder)
        self.files = files
        self.roots = {root for root, _ in files}
        self.paths = [os.path.join(root, relative) for root, relative in files]
        self.by_path = {os.path.normpath(path): at for at, path in enumerate(self.paths)}
        self._endings = lru_cache(maxsize=16)(self._endings_of)

    def find(self, name: str) -> _Found:
        if name.lower().startswith("file://"):
            name = unquote(name[7:])
        if not (name := name.replace("\0", "").strip().strip('"')):
            return _Found([])
        typed = os.path.expanduser(name).encode("utf-8", "replace")
        for bases in ([self.table_folder], self.roots):
            paths = {os.path.normpath(os.path.join(base, typed)) for base in bases}
            if exact := sorted(self.by_path[path] for path in paths if path in self.by_path):
                return _Found(exact)
        found = self._find_loosely(_parts(name))
        elsewhere = os.path.join(self.table_folder, typed.replace(b"\\", b"/"))
        if found.moved_from is not None:
            found.files = [at for at in found.files if not _differ(elsewhere, self.paths[at])]
        return found

    def _find_loosely(self, parts: Parts) -> _Found:
        *folder, name = parts
        # A table may name the RAW or the TIFF master of a JPEG, or give no extension at all.
        for last, has_extension in ((name, True), (name, False), (_stem(name), False)):
            wanted, index = (*folder, last), self._endings(last, has_extension)
            for start in range(len(wanted)):
                if candidates := index.get(wanted[start:]):
                    if found := self._nearest(candidates, wanted, len(wanted) - start):
                        return found
                    break
        return _Found([])

    def _nearest(self, candidates: list[int], wanted: Parts, shared: int) -> _Found | None:
        """`candidates` end in the last `shared` parts of the row's path."""
        if shared < len(wanted):  # they must agree on the whole path from the root
            inside = [at for at in candidates if self.files[at][1].count(b"/") < shared]
            return _Found(inside, wanted[:-shared], shared) if inside else None
        at_root = [at for at in candidates if self.files[at][1].count(b"/") + 1 == shared]
        return _Found(at_root or candidates)

    def _endings_of(self, name: str, has_extension: bool) -> dict[Parts, list[int]]:
        """The files that have this name, by every ending of their paths."""
        endings = defaultdict(list)
        for at in self._by_stem.get(_stem(name) if has_extension else name, ()):
            *folder, own = _parts(display(self.paths[at]))
            if own == name or not has_extension:
                for start in range(len(folder) + 1):
                    endings[(*folder[start:], name)].append(at)
        return endings

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        files = defaultdict(list)
        for at, path in enumerate(self.paths):
            name = display(os.path.basename(path)).rpartition("\\")[2]
            files[_stem(word_key(name))].append(at)
        return files


def _parts(path: str) -> Parts:
    parts = posixpath.normpath(word_key(path).replace("\\", "/")).split("/")
    return tuple(part for part in parts if part not in ("", "..")) or ("",)


def _stem(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if suffix.encode("utf-8", "replace") in formats.PHOTOS else name


def _differ(path: bytes, other: bytes) -> bool:
    """Whether `path` is there, and is plainly not a copy of `other`."""
    try:
        return os.path.getsize(path) != os.path.getsize(other)
    except OSError:
        return False
