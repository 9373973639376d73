"""Finds the photo that each row of a table names.

A row is tried as an exact path first. Failing that it is compared without regard to case, Unicode
form, kind of slash or extension, and from the end of the path, since a table often comes from
another computer. A row that could mean several photos is given to none of them.
"""

import os
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from searchengine.collection import formats
from searchengine.collection.paths import display
from searchengine.collection.tables.reading import Row
from searchengine.text.words import word_key

Parts = tuple[str, ...]

_URL = re.compile(r"(file|https?)://(.*)", re.IGNORECASE)


@dataclass
class Matching:
    matched: list[tuple[int, Row]] = field(default_factory=list)  # the file's position, its row
    unmatched: list[Row] = field(default_factory=list)
    ambiguous: list[Row] = field(default_factory=list)
    exact: set[str] = field(default_factory=set)  # the names that are a file's whole path


def match_rows(
    rows: Sequence[Row], table_folder: bytes, files: Sequence[tuple[bytes, bytes]]
) -> Matching:
    """`files` holds each photo's root and its path from there."""
    finder = _Finder(table_folder, files)
    # Names that share a file name come together, and are looked up in one index.
    names = sorted({row.file for row in rows}, key=lambda name: _last_part(_local(name)))
    found = {name: finder.find(name) for name in names}
    _settle_rival_claims(found)
    matching = Matching(exact={name for name, each in found.items() if each.is_exact})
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
    is_exact: bool = False


class _Ending(NamedTuple):
    """The files whose paths end in the same parts."""

    files: list[int]
    whole: list[int]  # those for which the parts take in the whole path from the root
    at_root: list[int]  # those for which they are just that path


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
        is_online = name.lower().startswith(("http://", "https://"))
        if not (name := _local(name)):
            return _Found([])
        typed = os.path.expanduser(name).encode("utf-8", "replace")
        for bases in ([self.table_folder], self.roots):
            paths = {os.path.normpath(os.path.join(base, typed)) for base in bases}
            if exact := sorted(self.by_path[path] for path in paths if path in self.by_path):
                return _Found(exact, is_exact=True)
        found = self._find_loosely(parts := _parts(name))
        if is_online and not found.files:  # a server's folders say nothing of ours
            return _Found(self._find_loosely(parts[-1:]).files, parts[:-1], 0)
        elsewhere = os.path.join(self.table_folder, typed.replace(b"\\", b"/"))
        if found.moved_from is not None and os.path.isfile(elsewhere):
            found.files = [at for at in found.files if not _differ(elsewhere, self.paths[at])]
        return found

    def _find_loosely(self, parts: Parts) -> _Found:
        *folder, name = parts
        # A table may name the RAW or the TIFF master of a JPEG, or give no extension at all.
        for last, has_extension in ((name, True), (name, False), (_stem(name), False)):
            wanted, endings = (*folder, last), self._endings(last, has_extension)
            start = next((at for at in range(len(wanted)) if wanted[at:] in endings), None)
            if start == 0:
                return _Found(endings[wanted].at_root or endings[wanted].files)
            # The row has more folders than agree, so the whole path from the root must agree.
            if start and (inside := endings[wanted[start:]].whole):
                return _Found(inside, wanted[:start], len(wanted) - start)
        return _Found([])

    def _endings_of(self, name: str, has_extension: bool) -> dict[Parts, _Ending]:
        """The files that have this name, by every ending of their paths."""
        endings: dict[Parts, _Ending] = defaultdict(lambda: _Ending([], [], []))
        for at in self._by_stem.get(_stem(name) if has_extension else name, ()):
            *folder, own = _parts(display(self.paths[at]))
            depth = self.files[at][1].count(b"/")
            if own == name or not has_extension:
                for count in range(len(folder) + 1):
                    ending = endings[(*folder[len(folder) - count :], name)]
                    ending.files.append(at)
                    if count >= depth:
                        ending.whole.append(at)
                    if count == depth:
                        ending.at_root.append(at)
        return endings

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        files = defaultdict(list)
        for at, path in enumerate(self.paths):
            files[_stem(_last_part(display(path)))].append(at)
        return files


def bare_name(name: str) -> str:
    """The same for a row and for every file that it could match."""
    last = _last_part(_local(name))
    while (stem := _stem(last)) != last:
        last = stem
    return last


def _local(name: str) -> str:
    """The path in a URL, or the name as it stands."""
    name = name.replace("\0", "").strip().strip('"')
    if url := _URL.match(name):
        return unquote(url[2] if url[1].lower() == "file" else re.split("[?#]", url[2])[0])
    return name


def _last_part(path: str) -> str:
    return word_key(path.rpartition("/")[2].rpartition("\\")[2])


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
