"""Keeps each name in a table with the picture that it first matched.

Files are renamed, deleted and joined by namesakes while their table stays as it was, so a name is
matched once. It is matched afresh only when the table itself shows that it now means another photo.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

from searchengine.collection.tables.matching import bare_name
from searchengine.collection.tables.reading import Row


class Binding(NamedTuple):
    """A name and its rows, as hashes: nothing can be read from it once its photo is gone."""

    bare_key: int | None  # of the file's name without folder or extension
    rows_key: int | None  # of all that its rows say, apart from the name
    words_key: int | None  # of their keywords and captions
    listed: bool = True  # False once it has left the table, to which it may come back
    image_id: int | None = None  # None until it has matched
    picture_hash: str | None = None

    def bound_to(self, image_id: int | None, picture_hash: str | None) -> "Binding":
        return self._replace(image_id=image_id, picture_hash=picture_hash)


def name_key(name: str) -> str:
    return hashlib.md5(name.encode(errors="replace"), usedforsecurity=False).hexdigest()


def bare_key(name: str) -> int:
    return xxh3_64_intdigest(bare_name(name).encode(errors="replace"))


def unbound(rows: Sequence[Row]) -> Binding:
    """For the rows of one name."""
    words = [(row.keywords, row.caption) for row in rows]
    rest = [(row.date, [field for field in row.fields if field.role != "file"]) for row in rows]
    words_key = _hash(words)
    return Binding(bare_key(rows[0].file), _hash((words_key, rest)), words_key)


def _hash(content: object) -> int:
    return xxh3_64_intdigest(msgspec.msgpack.encode(content))


class Binder:
    """Each mapping is by `name_key`, apart from `pictures`, which has every image's picture."""

    def __init__(
        self,
        earlier: Mapping[str, Binding],
        names: Mapping[str, Binding],
        found: Mapping[str, int],
        exact: set[str],
        pictures: Mapping[int, str],
    ) -> None:
        """`found` is the image that each name matches today, by its whole path if `exact`."""
        self._earlier, self._names, self._found = earlier, names, found
        self._exact, self._pictures = exact, pictures
        self._first_copies = {key: n for n, key in sorted(pictures.items(), reverse=True)}
        self._held = {name: self._holder(name) for name, old in earlier.items() if old.image_id}
        self._holders: dict[int | None, list[str]] = defaultdict(list)
        for name, image_id in self._held.items():
            self._holders[image_id].append(name)

    def bindings(self) -> dict[str, Binding]:
        """A name whose photo is gone keeps that photo's id, which is not in `pictures`."""
        released = self._released()
        bindings = {
            name: old._replace(listed=False) for name, old in self._earlier.items() if old.image_id
        }
        for name, binding in self._names.items():
            if name in self._held and name not in released:
                old = self._earlier[name]
                image_id, picture = self._held[name] or old.image_id, old.picture_hash
            else:
                image_id, picture = None if self._is_taken(name) else self._found.get(name), None
            picture = self._pictures.get(image_id or 0, picture)
            bindings[name] = binding.bound_to(image_id, picture)
        return bindings

    def _holder(self, name: str) -> int | None:
        """The image that has the name's picture now."""
        old, found = self._earlier[name], self._found.get(name)
        if old.image_id in self._pictures:
            return old.image_id
        if found and self._pictures[found] == old.picture_hash:
            return found
        return self._first_copies.get(old.picture_hash or "")

    def _is_taken(self, name: str) -> bool:
        """Whether a row that had no photo meets one that was renamed and has a row already."""
        if name not in self._earlier or name in self._held or self._is_edited(name):
            return False
        found = self._found.get(name)
        return bool(found) and any(
            other in self._names and self._found.get(other) != found
            for other in self._holders.get(found, ())
        )

    def _released(self) -> set[str]:
        """The names that the table has given to other photos, as when both are renumbered."""
        astray = {
            name
            for name in self._names.keys() & self._held.keys()
            if self._found.get(name) not in (None, self._held[name])
        }
        released = {name for name in astray if self._is_edited(name) and self._means_another(name)}
        new = (name for name in self._found if name not in self._held and self._is_edited(name))
        claims = [*released, *new]
        while claims:
            for name in self._holders.get(self._found[claims.pop()], ()):
                is_open = name in astray and name not in released
                if is_open and (self._is_edited(name) or self._describes_found(name)):
                    released.add(name)
                    claims.append(name)
        return released

    def _is_edited(self, name: str) -> bool:
        old = self._earlier.get(name)
        return old is None or old.rows_key not in (None, self._names[name].rows_key)

    def _means_another(self, name: str) -> bool:
        old = self._earlier[name]
        is_reworded = old.words_key != self._names[name].words_key
        is_replaced = self._held[name] is None and name in self._exact
        return self._describes_found(name) or (
            is_reworded and (is_replaced or not old.listed or self._describes_found(name, True))
        )

    def _describes_found(self, name: str, words_alone: bool = False) -> bool:
        """Whether its rows are those that the photo which has the name had under another."""
        now = self._names[name]
        before = (self._earlier[other] for other in self._holders.get(self._found[name], ()))
        return any(
            old.words_key == now.words_key if words_alone else old.rows_key == now.rows_key
            for old in before
        )
