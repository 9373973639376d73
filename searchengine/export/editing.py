"""Edits one sidecar: it is put back as it was before any export, then given its words afresh."""

import errno
import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from searchengine.atomic import replacing
from searchengine.collection.metadata.additions import FLAT, Additions, KeywordPath
from searchengine.collection.metadata.packet import EMPTY, Packet
from searchengine.collection.metadata.reading import Metadata, sidecar_metadata
from searchengine.collection.metadata.xmp import MAX_PACKET_BYTES
from searchengine.collection.paths import display
from searchengine.export.contents import add_keywords, copy_properties
from searchengine.export.vocabulary import ExportVocabulary
from searchengine.text.words import PREDICTED_BRANCH, is_exported_prediction, marked_as_predicted

Action = Literal["create", "update", "delete"]


class PhotoWords(NamedTuple):
    location: bytes
    folder: bytes  # where its sidecars go
    confirmed: Sequence[str] = ()
    predicted: Sequence[str] = ()
    # An earlier export's words stay if they are still among these, and go if not.
    still_keywords: Sequence[str] = ()
    still_predicted: Sequence[str] = ()
    rejected: Sequence[str] = ()
    vocabulary: ExportVocabulary = ExportVocabulary()


class Change(NamedTuple):
    action: Action
    path: str
    added: tuple[str, ...]
    removed: tuple[str, ...]


class ChangedMeanwhileError(ValueError):
    """Another program saved the sidecar after it was read."""


class Edit:
    def __init__(self, path: bytes, old: bytes | None) -> None:
        self._path, self._old = path, old
        self._packet = packet = Packet(old or EMPTY)
        self._old_digest = None if old is None else packet.digest()
        self._earlier = Additions.of(packet)
        self._before = [*self._earlier.words, *filter(is_exported_prediction, packet.items(FLAT))]
        self._after: list[str] = []
        self._additions = self._earlier.deleted_from(packet)
        self._additions.fields = self._earlier.fields
        self._earlier.remove_from(packet)
        self._additions.first_digest = (
            packet.digest() if old is None else self._earlier.first_digest
        )
        self._is_all_ours = packet.digest() == self._additions.first_digest
        self._stands_for_photo = self._additions.first_digest is not None

    def mirror(self, beside: bytes | None) -> None:
        """In another folder, a sidecar that nobody has edited follows the one beside the photo."""
        packet = Packet(beside or EMPTY)
        exported = Additions.of(packet)
        self._stands_for_photo = beside is None or exported.first_digest is not None
        if self._is_all_ours:
            exported.remove_from(packet)
            self._packet, self._additions.fields = packet, exported.fields
            self._additions.first_digest = packet.digest()

    def give(
        self, photo: PhotoWords, metadata: Callable[[], list[Metadata]], is_for_lightroom: bool
    ) -> None:
        """`metadata` reads what the photo and its other sidecars hold."""
        additions, identity = self._additions, photo.vocabulary.identity
        own = self._own_keywords(photo, metadata)
        known = {identity(level) for path in own for level in path}
        additions.words = self._chosen(photo.confirmed, photo.still_keywords, known, identity)
        marked = [
            [marked_as_predicted(word) for word in group if identity(word) not in known]
            for group in (photo.predicted, photo.still_predicted)
        ]
        predictions = self._chosen(marked[0], marked[1], known, identity)
        self._after = [*additions.words, *predictions]
        if not self._after:
            return
        additions.paths = [p for word in additions.words for p in photo.vocabulary.paths(word)]
        above = {level for path in additions.paths for level in path[:-1]}
        additions.levels = sorted(level for level in above if identity(level) not in known)
        branches = [(PREDICTED_BRANCH, word) for word in predictions]
        add_keywords(self._packet, additions, own, branches, is_for_lightroom)
        if self._stands_for_photo:
            copy_properties(self._packet, additions, metadata())
        additions.record_in(self._packet)

    def finish(self, dry_run: bool) -> list[Change]:
        """Writes the result, unless it says the same as the file does."""
        is_needless = not self._after and self._is_all_ours
        if not self._after and not is_needless:
            self._packet = Packet(self._old or EMPTY)
            self._earlier.release(self._packet)
        if self._old is None if is_needless else self._packet.digest() == self._old_digest:
            return []
        action: Action = "delete" if is_needless else "create" if self._old is None else "update"
        path = Path(os.fsdecode(self._path))
        if action != "create" and not path.stat().st_mode & stat.S_IWUSR:
            raise PermissionError(errno.EACCES, "it is read-only")
        if not dry_run and is_needless:
            self._require_unchanged()
            path.unlink()
        elif not dry_run:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, self._require_unchanged) as draft:
                draft.write_bytes(bytes(self._packet))
        added = tuple(word for word in self._after if word not in self._before)
        removed = tuple(word for word in self._before if word not in self._after)
        return [Change(action, display(self._path), added, removed)]

    def _own_keywords(
        self, photo: PhotoWords, metadata: Callable[[], list[Metadata]]
    ) -> list[KeywordPath]:
        own = list(sidecar_metadata(bytes(self._packet)).paths)
        if FLAT in self._additions.fields or not self._packet.has(FLAT):
            # The sidecar would hide the keywords inside the photo.
            identity = photo.vocabulary.identity
            unwanted = set(map(identity, [*photo.rejected, *self._additions.copied[FLAT]]))
            inside = (path for source in metadata() for path in source.paths)
            own += [path for path in inside if identity(path[-1]) not in unwanted]
        return own

    def _chosen(
        self,
        new: Sequence[str],
        may_stay: Sequence[str],
        known: set[int | str],
        identity: Callable[[str], int | str],
    ) -> list[str]:
        before = set(map(identity, self._before))
        words = [*(word for word in may_stay if identity(word) in before), *new]
        by_identity = {identity(word): word for word in words}
        return sorted(word for each, word in by_identity.items() if each not in known)

    def _require_unchanged(self) -> None:
        if read_sidecar(self._path) != self._old:
            raise ChangedMeanwhileError("another program keeps saving it")


def read_sidecar(path: bytes) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read(MAX_PACKET_BYTES + 1)
    except FileNotFoundError:
        return None
