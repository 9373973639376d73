"""Named lists of photos. They are entries of the corrections log, and share its backup."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from searchengine.errors import SearchEngineError
from searchengine.store.corrections import CorrectionLog
from searchengine.store.entries import Action, Correction, SelectionAction
from searchengine.store.layout import IndexFolder
from searchengine.store.retouches import follow_retouches
from searchengine.store.snapshot import Snapshot
from searchengine.text.words import tidy

MAX_NAME = 200
MAX_PHOTOS = 10_000

_ACTIONS: tuple[Action, ...] = (*get_args(SelectionAction), "retouch")


@dataclass(frozen=True)
class Selection:
    id: str
    name: str
    author: str | None
    image_ids: list[int]
    """In the order in which they were added. Of copies of one picture it holds one."""
    missing: int
    """How many more it holds that the index does not have now."""


class _Member(NamedTuple):
    picture_keys: tuple[str | None, ...]
    """The picture that was chosen, and those that retouches made of it."""
    path: str | None


class _Stored(NamedTuple):
    name: str
    author: str | None
    members: list[_Member]


class Selections:
    """Safe to share between threads."""

    def __init__(self, folder: IndexFolder, published: Callable[[], Snapshot]) -> None:
        self._folder = folder
        self._published = published
        self._lock = threading.Lock()
        self._version = -1
        self._stored: dict[str, _Stored] = {}
        self._found: dict[str, tuple[_Stored, str, Selection]] = {}

    def all(self) -> list[Selection]:
        """The newest first."""
        return [self._resolved(*each) for each in reversed(self._read().items())]

    def find(self, selection_id: str) -> Selection | None:
        stored = self._read().get(selection_id)
        return self._resolved(selection_id, stored) if stored else None

    def create(self, name: str, image_ids: Sequence[int], author: str | None) -> str:
        selection_id = secrets.token_hex(8)
        _check_size(len(set(image_ids)))
        entries = [_naming(selection_id, name), *self._about("select", selection_id, image_ids)]
        self._log.record(entries, author)
        return selection_id

    def change(
        self,
        selection: Selection,
        author: str | None,
        *,
        name: str | None = None,
        add: Sequence[int] = (),
        remove: Sequence[int] = (),
    ) -> None:
        _check_size(len({*selection.image_ids, *add} - set(remove)))
        held = set(selection.image_ids)
        entries = [] if name is None else [_naming(selection.id, name)]
        entries += self._about("select", selection.id, [n for n in add if n not in held])
        entries += self._about("deselect", selection.id, remove)
        if entries:
            self._log.record(entries, author)

    def delete(self, selection: Selection, author: str | None) -> None:
        self._log.record([Correction("selection", None, selection.id)], author)

    @property
    def _log(self) -> CorrectionLog:
        self._folder.require()
        return CorrectionLog(self._folder)

    def _about(self, action: Action, selection_id: str, ids: Sequence[int]) -> list[Correction]:
        query = (
            "SELECT image_id, picture_key, orientation, path FROM catalog.images "
            "WHERE image_id IN (SELECT unnest(?::BIGINT[]))"
        )
        photos = {row.pop("image_id"): row for row in self._published().rows(query, [list(ids)])}
        if missing := set(ids) - photos.keys():
            raise SearchEngineError(f"The index has no photo {min(missing)}.")
        return [Correction(action, None, selection_id, **photos[n]) for n in dict.fromkeys(ids)]

    def _read(self) -> dict[str, _Stored]:
        log = self._log
        with self._lock:
            if (version := log.version(_ACTIONS)) != self._version:
                self._version, self._stored = version, _replay(log.in_force(_ACTIONS))
            return self._stored

    def _resolved(self, selection_id: str, stored: _Stored) -> Selection:
        snapshot = self._published()
        known = self._found.get(selection_id)
        if known and known[:2] == (stored, snapshot.manifest.catalog):
            return known[2]
        found = _image_ids(snapshot, stored.members)
        image_ids = list(dict.fromkeys(filter(None, found)))
        selection = Selection(
            selection_id, stored.name, stored.author, image_ids, found.count(None)
        )
        self._found[selection_id] = (stored, snapshot.manifest.catalog, selection)
        return selection


def _replay(entries: list[Correction]) -> dict[str, _Stored]:
    names: dict[str | None, str | None] = {}
    authors: dict[str | None, str | None] = {}
    for entry in entries:
        if entry.action == "selection":
            names[entry.value] = entry.word
            authors.setdefault(entry.value, entry.author)
    members = _members(entries)
    return {
        each: _Stored(name, authors[each], members[each])
        for each, name in names.items()
        if each and name
    }


def _members(entries: list[Correction]) -> dict[str | None, list[_Member]]:
    """By selection."""
    pictures: dict[int, list[str | None]] = defaultdict(list)
    for number, entry in follow_retouches(enumerate(entries)):
        pictures[number].append(entry.picture_key)
    members: dict[str | None, list[_Member]] = defaultdict(list)
    settled: set[tuple[str | None, str | None]] = set()
    # From the end, since the last word on a picture holds.
    for number, picture_keys in reversed(pictures.items()):
        entry = entries[number]
        about = {(entry.value, key) for key in picture_keys}
        if entry.action == "select" and settled.isdisjoint(about):
            members[entry.value].append(_Member(tuple(picture_keys), entry.path))
        settled |= about
    for listed in members.values():
        listed.reverse()
    return members


def _image_ids(snapshot: Snapshot, members: list[_Member]) -> list[int | None]:
    """Among the copies of a picture, the one that is still where it was chosen comes first."""
    copies: dict[str | None, list[tuple[int, str]]] = defaultdict(list)
    for row in snapshot.rows(
        "SELECT picture_key, image_id, path FROM catalog.images "
        "WHERE picture_key IN (SELECT unnest(?::VARCHAR[]))",
        [[key for member in members for key in member.picture_keys]],
    ):
        copies[row["picture_key"]].append((row["image_id"], row["path"]))

    def best(member: _Member) -> int | None:
        found = [(p != member.path, n) for key in member.picture_keys for n, p in copies[key]]
        return min(found)[1] if found else None

    return [best(member) for member in members]


def _naming(selection_id: str, name: str) -> Correction:
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise SearchEngineError(f"A selection's name has 1 to {MAX_NAME} characters.")
    return Correction("selection", tidy(name), selection_id)


def _check_size(photos: int) -> None:
    if photos > MAX_PHOTOS:
        raise SearchEngineError(f"A selection holds up to {MAX_PHOTOS:,} photos, not {photos:,}.")
