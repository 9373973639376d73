"""Makes corrections. Each changes search at once, teaches the next training, and can be undone."""

from collections.abc import Callable, Iterable

from searchengine import ids
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store.corrections import Action, Correction, CorrectionLog
from searchengine.store.database import Row
from searchengine.store.layout import IndexFolder
from searchengine.store.snapshot import Snapshot
from searchengine.text.words import tidy, word_key

MAX_PHOTOS = 10_000
"""In one step."""


class Corrections:
    """The methods that correct return the id of their batch, which `undo` takes."""

    def __init__(self, folder: IndexFolder, published: Callable[[], Snapshot]) -> None:
        self._folder = folder
        self._published = published
        self._log = CorrectionLog(folder)

    def confirm(self, image_ids: int | Iterable[int], word: str) -> str:
        """The word is there. It may be new to the photos, or to the collection."""
        return self._record("confirm", image_ids, word)

    def reject(self, image_ids: int | Iterable[int], word: str) -> str:
        self._require_word(word)
        return self._record("reject", image_ids, word)

    def name_region(self, region_id: int, word: str) -> str:
        """The region shows the word, which confirms it for the photo too."""
        image_id = ids.image_of(region_id)
        self._images([image_id])
        outline = self._published().value(
            "SELECT outline FROM regions WHERE image_id = ? AND region_id = ?",
            [image_id, region_id],
        )
        if not outline:
            raise SearchEngineError(f"There is no region {region_id} with an outline.")
        return self._record("region", image_id, word, outline)

    def set_kind(self, word: str, kind: str) -> str:
        self._require_word(word)
        return self._log.record([Correction("kind", tidy(word), kind)])

    def set_predicted(self, word: str, predicted: bool) -> str:
        """Let the model give the word to other photos, or never, whatever its kind."""
        self._require_word(word)
        return self._log.record([Correction("predict", tidy(word), "yes" if predicted else "no")])

    def undo(self, batch: str | None = None) -> str:
        """Take back a batch, by default the latest."""
        self._folder.require()
        return self._log.undo(batch)

    def in_force(self) -> list[Row]:
        """Newest first, those whose photo is gone included."""
        return self._published().rows(sql("search/corrections"))

    def export(self) -> str:
        """Every correction ever made, as JSON lines for `merge`."""
        self._folder.require()
        return self._log.export()

    def merge(self, exported: str | bytes) -> int:
        """Add those corrections of an export or a backup that are missing, and count them."""
        self._folder.require()
        return self._log.merge(exported)

    def _record(
        self, action: Action, image_ids: int | Iterable[int], word: str, value: str | None = None
    ) -> str:
        images = self._images([image_ids] if isinstance(image_ids, int) else list(image_ids))
        return self._log.record([Correction(action, tidy(word), value, **row) for row in images])

    def _images(self, image_ids: list[int]) -> list[Row]:
        if not 0 < len(image_ids) <= MAX_PHOTOS:
            raise SearchEngineError(f"A correction takes 1 to {MAX_PHOTOS:,} photos.")
        found = self._published().rows(
            "SELECT image_id, picture_key, orientation, path FROM catalog.images "
            "WHERE image_id IN (SELECT unnest(?))",
            [[int(image_id) for image_id in image_ids if 0 < image_id < 2**53]],
        )
        if missing := set(image_ids) - {row.pop("image_id") for row in found}:
            raise SearchEngineError(f"The index has no photo {min(missing)}.")
        return found

    def _require_word(self, word: str) -> None:
        query = "SELECT count(*) FROM internal.words WHERE key = ?"
        if not self._published().value(query, [word_key(word)]):
            raise SearchEngineError(f"“{word}” is not a word of this collection.")
