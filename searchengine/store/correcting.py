"""Makes corrections. Each changes search at once, teaches the next training, and can be undone."""

import getpass
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from searchengine import ids
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Row
from searchengine.store.entries import Action, Correction
from searchengine.store.layout import IndexFolder, read_typed, write_json
from searchengine.store.snapshot import Snapshot
from searchengine.text.words import tidy, word_key

ImageIds = int | Iterable[int]
Words = str | Iterable[str]

_LEARNED_FILE = "corrections_version.json"


def note_learned(lexicon: Path, corrections_version: int) -> None:
    """Keep, in a model's folder, the version of the log that it was trained on."""
    write_json(lexicon / _LEARNED_FILE, corrections_version)


class Corrections:
    """The methods that correct return the id of their batch, which `undo` takes.

    Each takes a `batch` id of the caller's choosing; a call that repeats one records nothing more.
    """

    def __init__(
        self, folder: IndexFolder, published: Callable[[], Snapshot], author: str | None = None
    ) -> None:
        self._folder = folder
        self._published = published
        self._author = author

    def by(self, author: str) -> "Corrections":
        """The same corrections, signed by this author rather than the system's user."""
        if not tidy(author):
            raise SearchEngineError("An author needs a name.")
        return Corrections(self._folder, self._published, tidy(author))

    @property
    def author(self) -> str | None:
        try:
            return self._author or tidy(getpass.getuser())
        except (KeyError, OSError, ImportError):  # a container's user may have no name
            return None

    def confirm(self, image_ids: ImageIds, word: str, *, batch: str | None = None) -> str:
        """The word is there. It may be new to the photos, or to the collection."""
        return self.save(image_ids, confirmed=[word], done=False, batch=batch)

    def reject(self, image_ids: ImageIds, word: str, *, batch: str | None = None) -> str:
        return self.save(image_ids, rejected=[word], done=False, batch=batch)

    def mark_done(self, image_ids: ImageIds, *, batch: str | None = None) -> str:
        """The photos' keywords are complete: any word that they lack is absent."""
        return self.save(image_ids, batch=batch)

    def reopen(self, image_ids: ImageIds, *, batch: str | None = None) -> str:
        """The photos are not done after all. Their words stay."""
        return self.record(self._about(image_ids, [("reopen", None)]), batch=batch)

    def save(
        self,
        image_ids: ImageIds,
        confirmed: Words = (),
        rejected: Words = (),
        done: bool = True,
        *,
        batch: str | None = None,
    ) -> str:
        """Confirm and reject words, and mark the photos done, in one step."""
        present, absent = _by_key(confirmed), _by_key(rejected)
        if both := present.keys() & absent.keys():
            raise SearchEngineError(f"“{present[min(both)]}” is both confirmed and rejected.")
        self._require_words(absent.values())
        statements: list[tuple[Action, str | None]] = []
        statements += [("reject", word) for word in absent.values()]
        statements += [("confirm", word) for word in present.values()]
        statements += [("done", None)] if done else []
        return self.record(self._about(image_ids, statements), batch=batch)

    def answer(
        self, word: str, present: ImageIds = (), absent: ImageIds = (), *, batch: str | None = None
    ) -> str:
        """Confirm a word on some photos and reject it on others, in one step."""
        with_it, without = _listed(present), _listed(absent)
        if both := set(with_it) & set(without):
            raise SearchEngineError(f"“{word}” is both confirmed and rejected on {min(both)}.")
        if not with_it:
            return self.reject(without, word, batch=batch)
        entries = self._about(without, [("reject", tidy(word))]) if without else []
        return self.record(entries + self._about(with_it, [("confirm", tidy(word))]), batch=batch)

    def name_region(self, region_id: int, word: str, *, batch: str | None = None) -> str:
        """The region shows the word, which confirms it for the photo until it is renamed."""
        (photo,) = self._photos([ids.image_of(region_id)])
        outline = self._published().value(
            "SELECT outline FROM regions WHERE image_id = ? AND region_id = ?",
            [ids.image_of(region_id), region_id],
        )
        if not outline:
            raise SearchEngineError(f"There is no region {region_id} with an outline.")
        return self.record([Correction("region", tidy(word), outline, **photo)], batch=batch)

    def set_kind(self, word: str, kind: str, *, batch: str | None = None) -> str:
        self._require_words([word])
        return self.record([Correction("kind", tidy(word), kind)], batch=batch)

    def set_predicted(self, word: str, predicted: bool, *, batch: str | None = None) -> str:
        """Let the model give the word to other photos, or never, whatever its kind."""
        self._require_words([word])
        switch = Correction("predict", tidy(word), "yes" if predicted else "no")
        return self.record([switch], batch=batch)

    def record(self, entries: Sequence[Correction], *, batch: str | None = None) -> str:
        """Sign the entries and keep them as one batch."""
        if not entries:
            raise SearchEngineError("There is nothing to record.")
        return self._log.record(entries, self.author, batch)

    def undo(self, batch: str | None = None) -> str:
        """Take back a batch: by default the latest, and after `by` that author's latest."""
        return self._log.undo(batch and tidy(batch), self.author, own=self._author is not None)

    def undo_all(self, author: str) -> str:
        """Take back all of one person's work. Undoing the batch returned brings it back."""
        return self._log.undo_all(tidy(author), self.author)

    def in_force(self, author: str | None = None) -> list[Row]:
        """Newest first, those whose photo is gone included."""
        rows = self._published().rows(sql("search/corrections"))
        return [row for row in rows if author is None or row["author"] == tidy(author)]

    def authors(self) -> dict[str, int]:
        """How many corrections each author has in force."""
        query = "SELECT author, count(*) AS count FROM internal.corrections WHERE author NOTNULL "
        rows = self._published().rows(query + "GROUP BY author ORDER BY author")
        return {row["author"]: row["count"] for row in rows}

    def author_of(self, batch: str) -> str | None:
        """None if there is no such batch, or if it is from before there were authors."""
        return self._log.author_of(batch)

    def unlearned(self) -> int:
        """How many corrections were made, imported or undone since the model was trained."""
        snapshot = self._published()
        learned = read_typed(snapshot.part(snapshot.manifest.lexicon) / _LEARNED_FILE, int)
        return self._log.unlearned(learned or 0)

    def export(self) -> str:
        """Every correction ever made, as JSON lines for `merge`."""
        return self._log.export()

    def merge(self, exported: str | bytes) -> int:
        """Add what is missing from an export or a backup, and count what comes into force."""
        return self._log.merge(exported)

    @property
    def _log(self) -> CorrectionLog:
        self._folder.require()
        return CorrectionLog(self._folder)

    def _about(
        self, image_ids: ImageIds, statements: Sequence[tuple[Action, str | None]]
    ) -> list[Correction]:
        photos = self._photos(_listed(image_ids))
        return [Correction(*statement, **photo) for photo in photos for statement in statements]

    def _photos(self, image_ids: list[int]) -> list[Row]:
        if not image_ids:
            raise SearchEngineError("A correction needs at least one photo.")
        found = self._published().rows(
            "SELECT image_id, picture_key, orientation, path FROM catalog.images "
            "WHERE image_id IN (SELECT unnest(?::BIGINT[])) ORDER BY image_id",
            [[image_id for image_id in image_ids if 0 < image_id < 2**53]],
        )
        if missing := set(image_ids) - {row.pop("image_id") for row in found}:
            raise SearchEngineError(f"The index has no photo {min(missing)}.")
        return found

    def _require_words(self, words: Iterable[str]) -> None:
        query = "SELECT 1 FROM internal.spellings JOIN internal.words USING (word_id) "
        for word in words:
            if not self._published().value(query + "WHERE spellings.key = ?", [word_key(word)]):
                raise SearchEngineError(f"“{word}” is not a word of this collection.")


def _listed(image_ids: ImageIds) -> list[int]:
    return [int(each) for each in (image_ids if isinstance(image_ids, Iterable) else [image_ids])]


def _by_key(words: Words) -> dict[str, str]:
    return {word_key(word): tidy(word) for word in ([words] if isinstance(words, str) else words)}
