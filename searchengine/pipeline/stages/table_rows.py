"""Gives the rows of one table to their photos: all of them, or only those that were waiting."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from searchengine.collection.paths import display
from searchengine.collection.tables.bindings import Binder, Binding, bare_key, name_key, unbound
from searchengine.collection.tables.matching import match_rows
from searchengine.collection.tables.reading import Row
from searchengine.pipeline.table_reports import File
from searchengine.store import records, waiting_rows
from searchengine.store.work import Work


class Placement:
    """Where each row of a whole table belongs. Files with no id have not been read yet."""

    def __init__(
        self,
        rows: Sequence[Row],
        path: bytes,
        files: Mapping[File, int | None],
        earlier: Mapping[str, Binding],
        pictures: Mapping[int, str],
    ) -> None:
        self._earlier = earlier
        matching = match_rows(rows, os.path.dirname(path), list(files))
        image_ids, named = list(files.values()), _by_name(rows)
        found = {name_key(row.file): n for at, row in matching.matched if (n := image_ids[at])}
        names = {name: unbound(own) for name, own in named.items()}
        exact = set(map(name_key, matching.exact))
        self._bindings = Binder(earlier, names, found, exact, pictures).bindings()

        placed: dict[str, int] = {}
        self._waiting: list[Row] = []
        self.gone: list[Row] = []
        """The rows whose picture is no longer in the index."""
        self.astray: list[Row] = []
        """The rows whose name is now that of another photo than their own."""
        for name, own in named.items():
            if not (image_id := self._bindings[name].image_id):
                self._waiting += own
            elif image_id in pictures:
                placed[name] = image_id
            else:
                self.gone += own
                continue
            if found.get(name) not in (None, image_id):
                self.astray += own
        self._rows, self.keys = _by_image(placed, named, self._bindings)
        waiting = {row.file for row in self._waiting}
        self._unmatched = {row.file for row in matching.unmatched}
        self.ambiguous = [row for row in matching.ambiguous if row.file in waiting]

    def store(
        self, work: Work, table_id: int, outdated: list[int], keeps_waiting_rows: bool
    ) -> None:
        """Only the `outdated` images are written."""
        records.replace_rows(
            work, table_id, {n: self._rows.get(n, []) for n in outdated}, self.keys
        )
        records.write_bindings(work, table_id, self._earlier, self._bindings)
        waiting_rows.replace(work, table_id, self._waiting, self._unmatched, keeps_waiting_rows)


def place_waiting_rows(work: Work, table_id: int, path: bytes, unread: Iterable[File]) -> bool:
    """Matches the stored rows with the files that have just arrived, without reading the table.

    Returns False, having done nothing, if it takes the whole table to settle them.
    """
    arrivals = waiting_rows.arrivals_without_rows(work, table_id)
    names = {bare_key(display(relative)) for _, relative in arrivals}
    if (waiting := waiting_rows.with_names(work, table_id, names)) is None:
        return False
    if not waiting:
        return True
    files = [*arrivals, *(file for file in unread if file not in arrivals)]
    matching = match_rows(waiting, os.path.dirname(path), files)
    if matching.ambiguous:
        return False
    found = {name_key(row.file): files[at] for at, row in matching.matched if at < len(arrivals)}
    if not found:
        return True
    named = _by_name(waiting)
    earlier = {name: unbound(named[name]) for name in found}
    bindings = {name: earlier[name].bound_to(*arrivals[file]) for name, file in found.items()}
    rows, keys = _by_image(
        {name: arrivals[file][0] for name, file in found.items()}, named, bindings
    )
    with work.change("captions"):
        records.replace_rows(work, table_id, rows, keys)
        records.write_bindings(work, table_id, earlier, bindings)
        waiting_rows.remove(work, table_id, list(found))
    return True


def _by_name(rows: Iterable[Row]) -> dict[str, list[Row]]:
    named = defaultdict(list)
    for row in rows:
        named[name_key(row.file)].append(row)
    return named


def _by_image(
    placed: Mapping[str, int], named: Mapping[str, list[Row]], bindings: Mapping[str, Binding]
) -> tuple[dict[int, list[Row]], dict[int, int]]:
    """Each image's rows, and a hash of them and of the names that they go by."""
    rows, keys = defaultdict[int, list[Row]](list), defaultdict[int, int](int)
    for name, image_id in placed.items():
        rows[image_id] += named[name]
        keys[image_id] ^= (bindings[name].rows_key or 0) ^ int(name[:16], 16)
    return rows, keys
