"""A row for each photo, to take the work back to the catalogue that it came from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec

from searchengine.atomic import replacing
from searchengine.collection.metadata.additions import PIPED, spelled
from searchengine.collection.paths import display
from searchengine.export.rows import streamed
from searchengine.export.vocabulary import ExportVocabulary
from searchengine.resources import sql
from searchengine.store.entries import timestamp
from searchengine.store.snapshot import Snapshot
from searchengine.text.headings import heading_parts
from searchengine.text.words import word_key

_STATE_FILE = "last_export.json"


class PhotoRow(NamedTuple):
    identifier: str | None
    file: str
    """As the catalogue's table names it, or else its path below the folder of photos."""
    keywords: str
    added: str
    removed: str
    done: str
    hierarchy: str
    path: str


class _Difference(msgspec.Struct, frozen=True, array_like=True):
    """Between a photo's keywords in the catalogue, and as people have left them."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    done: bool = False


class _Export(msgspec.Struct):
    made_at: str = ""
    differences: dict[int, _Difference] = {}
    """By image id."""


class PhotoTable:
    """Read its `rows` once. When they have been delivered, `remember` them."""

    header = PhotoRow._fields

    def __init__(self, snapshot: Snapshot, changed: bool, since: str | None) -> None:
        self._snapshot = snapshot
        earlier = _earlier_exports(snapshot)
        named = (each for each in earlier if since in (None, each.made_at))
        self._last = next(named, _Export())
        self._only_changed = changed
        self._differences: dict[int, _Difference] = {}

    def rows(self) -> Iterator[PhotoRow]:
        vocabulary = ExportVocabulary.of(self._snapshot)
        folders = self._snapshot.rows("SELECT path FROM catalog.sources WHERE kind = 'folder'")
        roots = sorted(display(os.path.join(row["path"], b"")) for row in folders)
        photos = streamed(self._snapshot, sql("export/by_photo"))
        for image_id, identifier, file, path, *words, done in photos:
            keywords, added, removed = _revised(vocabulary, *words)
            difference = _Difference(tuple(added), tuple(removed), done)
            if difference != _Difference():
                self._differences[image_id] = difference
            if self._only_changed:
                before = self._last.differences.get(image_id, _Difference())
                # The catalogue may have taken in a change that has since been undone.
                added += [w for w in before.removed if _among(w, keywords) and w not in added]
                removed += [w for w in before.added if not _among(w, [*keywords, *removed])]
                is_known = {*added} <= {*before.added} and {*removed} <= {*before.removed}
                if is_known and done == before.done:
                    continue
            paths = [each for word in keywords for each in vocabulary.paths(word) if each[1:]]
            root = next((root for root in roots if path.startswith(root)), "")
            yield PhotoRow(
                identifier,
                file or path.removeprefix(root),
                _cell(keywords),
                _cell(added),
                _cell(removed),
                done="yes" if done else "no",
                hierarchy=_cell(spelled(paths, PIPED)),
                path=path,
            )

    def remember(self) -> None:
        """Makes this the export that the next one with `changed` is compared with."""
        # On a read-only index the next export repeats these rows, which does no harm.
        with suppress(OSError), replacing(self._snapshot.folder.path / _STATE_FILE) as draft:
            exports = [_Export(timestamp(), self._differences), self._last]
            draft.write_bytes(msgspec.json.encode(exports))


def last_export_at(snapshot: Snapshot) -> str:
    """Empty if there has been none."""
    return next(iter(_earlier_exports(snapshot)), _Export()).made_at


def _earlier_exports(snapshot: Snapshot) -> list[_Export]:
    """The last, and the one that it was compared with, so that it can be made again."""
    try:
        content = (snapshot.folder.path / _STATE_FILE).read_bytes()
        return msgspec.json.decode(content, type=list[_Export])
    except (OSError, ValueError):
        return []


def _revised(
    vocabulary: ExportVocabulary,
    written: list[tuple[str, list[int]]],
    confirmed: list[int],
    rejected: list[int],
) -> tuple[list[str], list[str], list[str]]:
    """The keywords as they stand, those of them that are new, and those that have gone.

    A keyword keeps the catalogue's spelling unless a person has chosen another.
    """
    kept: dict[int | str, str] = {}
    removed, wanted = [], list(confirmed)
    for text, word_ids in written:
        is_heading = len(heading_parts(text)) > 1
        is_respelled = (
            not is_heading
            and word_ids[0] in vocabulary.merged
            and word_key(text) != word_key(vocabulary.words[word_ids[0]])
        )
        if is_respelled or any(word_id in rejected for word_id in word_ids):
            removed.append(text)
            wanted += [word_id for word_id in word_ids if word_id not in rejected]
        else:
            kept.setdefault(text if is_heading else word_ids[0], text)
    added = _in_order({vocabulary.words[word_id] for word_id in wanted if word_id not in kept})
    return _in_order([*kept.values(), *added]), added, _in_order(removed)


def _in_order(words: Iterable[str]) -> list[str]:
    return sorted(words, key=lambda word: (word_key(word), word))


def _among(word: str, words: Iterable[str]) -> bool:
    return word_key(word) in map(word_key, words)


def _cell(words: Iterable[str]) -> str:
    return "; ".join('"{}"'.format(w.replace('"', '""')) if ";" in w else w for w in words)
