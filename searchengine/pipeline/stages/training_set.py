"""Turns what people said into the examples that the lexicon learns from."""

from typing import TYPE_CHECKING

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Examples


class Lessons:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        has_text_model = snapshot.manifest.text_model is not None
        snapshot.value(sql("training/lessons"), {"has_text_model": has_text_model})

    def columns(self) -> Columns:
        return self._snapshot.columns("FROM internal.lessons")

    def examples(self) -> "Examples":
        from scipy.sparse import csr_array

        from searchengine.lexicon.examples import Examples

        photos, lessons = self._snapshot.pictures, self.columns()
        rows, kinds = lessons["picture_id"], lessons["lesson"]
        word_ids, columns = np.unique(lessons["word_id"], return_inverse=True)

        def matrix(chosen: Array) -> csr_array:
            entries = (np.ones(chosen.sum(), bool), (rows[chosen], columns[chosen]))
            return csr_array(entries, shape=(len(photos), len(word_ids)))

        def photos_with(chosen: Array) -> Array:
            return np.bincount(rows[chosen], minlength=len(photos)) > 0

        keyworded, captioned = photos_with(kinds == "keyword"), photos_with(kinds == "caption")
        # A caption that lacks a keyword counts against it only where captions are the custom.
        if (captioned & ~keyworded).sum() > keyworded.sum():
            keyworded |= captioned

        present = self._snapshot.columns(sql("training/shoots"))
        shoots = np.zeros(len(photos), np.int64)
        shoots[present["picture_id"]] = present["shoot"]
        named = kinds == "region"
        regions = photos.region_starts[rows[named]] + lessons["region"][named] - 1
        return Examples(
            photos=photos,
            present=shoots > 0,
            word_ids=word_ids,
            keywords=matrix(kinds != "rejected"),
            keyworded=keyworded,
            rejections=matrix(kinds == "rejected"),
            named_regions=np.column_stack([regions, columns[named]]),
            shoots=shoots,
        )
