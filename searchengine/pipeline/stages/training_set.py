"""Turns what people said into the training set that the lexicon learns from."""

from typing import TYPE_CHECKING

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot

if TYPE_CHECKING:
    from searchengine.lexicon.examples import TrainingSet


class StatedLabels:
    """Lists people's labels in the snapshot, as `internal.labels`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        has_text_model = snapshot.manifest.text_model is not None
        snapshot.value(sql("training/labels"), {"has_text_model": has_text_model})

    def columns(self) -> Columns:
        return self._snapshot.columns("FROM internal.labels")

    def training_set(self) -> "TrainingSet":
        from scipy.sparse import csr_array

        from searchengine.lexicon.examples import TrainingSet
        from searchengine.lexicon.splits import MIN_PHOTOS

        pictures, labels = self._snapshot.pictures, self.columns()
        rows, kinds = labels["picture_id"], labels["lesson"]
        word_ids = np.unique(labels["word_id"][kinds != "done"])
        columns = np.searchsorted(word_ids, labels["word_id"])

        def matrix(chosen: Array) -> csr_array:
            entries = (np.ones(chosen.sum(), bool), (rows[chosen], columns[chosen]))
            return csr_array(entries, shape=(len(pictures), len(word_ids)))

        def photos_with(kind: str) -> Array:
            return np.bincount(rows[kinds == kind], minlength=len(pictures)) > 0

        done, captioned, filed = map(photos_with, ("done", "caption", "folder"))
        keyworded = photos_with("keyword") | done
        # A caption that lacks a keyword counts against it only where captions are the custom.
        if (captioned & ~keyworded).sum() > keyworded.sum():
            keyworded |= captioned
        # Where folders are all that there is, they are what the model is measured on.
        if keyworded.sum() < min(MIN_PHOTOS, filed.sum() / 10):
            keyworded |= filed

        present = self._snapshot.columns(sql("training/shoots"))
        shoots = np.zeros(len(pictures), np.int64)
        shoots[present["picture_id"]] = present["shoot"]
        named = kinds == "region"
        regions = pictures.region_starts[rows[named]] + labels["region"][named] - 1
        return TrainingSet(
            pictures=pictures,
            present=shoots > 0,
            word_ids=word_ids,
            keywords=matrix((kinds != "rejected") & (kinds != "done")),
            rejections=matrix(kinds == "rejected"),
            keyworded=keyworded,
            done=done,
            filed=filed & ~keyworded,
            named_regions=np.column_stack([regions, columns[named]]),
            shoots=shoots,
        )
