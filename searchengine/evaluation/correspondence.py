"""Whether words land on the right regions, judged by masks (thesis 4.2.2, tables 4.4 and 4.30)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.evaluation.masks import NO_LABEL, Overlaps
from searchengine.evaluation.tables import rows_where, stacked
from searchengine.lexicon.refinements.vocabulary import DROPPED
from searchengine.metrics import share


@dataclass(frozen=True)
class Correspondence:
    """A name is one of the model's columns or UNNAMED. A cluster is right for any of its words."""

    overlaps: Overlaps
    class_columns: Array
    """(classes,): the column that stands for each class, or DROPPED."""
    column_word_ids: Array

    def summary(self, names: Array) -> dict[str, Any]:
        """`names` is (regions,)."""
        first, any_label = self._right(names)
        labelled = int(np.count_nonzero(self.overlaps.first_labels != NO_LABEL))
        given = self._given(names)
        pixels = self.overlaps.regions[:, 1:]
        right = (pixels * given).sum(axis=0)
        having = pixels.sum(axis=0) + self.overlaps.outside[1:]
        either = having + pixels.sum(axis=1) @ given - right
        return {
            "labelled_regions": labelled,
            "correct_first": int(first.sum()),
            "correct_any": int(any_label.sum()),
            "rate_first": float(share(first.sum(), labelled)),
            "rate_any": float(share(any_label.sum(), labelled)),
            "pixel_accuracy": float(share(right.sum(), having.sum())),
            "mean_iou": float(share(share(right, either)[having > 0].sum(), (having > 0).sum())),
        }

    def table(self, names_by_method: dict[str, Array]) -> Columns:
        return stacked(
            [{"method": method, **self._words(names)} for method, names in names_by_method.items()]
        )

    def _words(self, names: Array) -> Columns:
        def count(columns: Array) -> Array:
            return np.bincount(columns[columns >= 0], minlength=len(self.column_word_ids))

        first_labels = self.overlaps.first_labels
        labelled = first_labels != NO_LABEL
        regions, classes = self.overlaps.all_labels.nonzero()
        once_a_region = np.unique(np.column_stack([regions, self.class_columns[classes]]), axis=0)
        first, any_label = self._right(names)
        table = {
            "word_id": self.column_word_ids,
            "predicted": count(names[labelled]),
            "first_label": count(self.class_columns[first_labels[labelled]]),
            "correct_first": count(names[first]),
            "any_label": count(once_a_region[:, 1]),
            "correct_any": count(names[any_label]),
        }
        for kind in ("first", "any"):
            right = table[f"correct_{kind}"]
            table[f"precision_{kind}"] = share(right, table["predicted"])
            table[f"recall_{kind}"] = share(right, table[f"{kind}_label"])
        return rows_where(table, table["predicted"] + table["any_label"] > 0)

    def _given(self, names: Array) -> Array:
        """(regions, classes) bool"""
        given: Array = (names[:, None] == self.class_columns) & (self.class_columns != DROPPED)
        return given

    def _right(self, names: Array) -> tuple[Array, Array]:
        """(regions,) bool each: the name is the region's first label, and is any of its labels."""
        given, first_labels = self._given(names), self.overlaps.first_labels
        first = given[np.arange(len(names)), first_labels] & (first_labels != NO_LABEL)
        return first, (given & self.overlaps.all_labels).sum(axis=1) > 0
