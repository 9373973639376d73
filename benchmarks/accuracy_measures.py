"""A labelled collection, and the measures of accuracy on it.

They are written out here, apart from the product's own `evaluate`, so that each checks the other.
Matrices are (test photos, words).
"""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array


@dataclass(frozen=True)
class Collection:
    """A folder with `images/`, `train.csv`, `test.csv`, and perhaps `masks/`."""

    folder: Path

    @cached_property
    def train(self) -> dict[str, list[str]]:
        return self._read("train.csv")

    @cached_property
    def test(self) -> dict[str, list[str]]:
        return self._read("test.csv")

    @cached_property
    def words(self) -> list[str]:
        return sorted({word for words in self.test.values() for word in words})

    @cached_property
    def truth(self) -> Array:
        return np.array([[word in words for word in self.words] for words in self.test.values()])

    def _read(self, name: str) -> dict[str, list[str]]:
        with (self.folder / name).open(newline="") as file:
            rows = list(csv.DictReader(file))
        return {row["file"]: [word for word in row["keywords"].split(";") if word] for row in rows}


def precision_recall_f1(given: Array, truth: Array) -> tuple[float, float, float]:
    """Means over all the words; one that is never given has precision 0."""
    right = (given & truth).sum(axis=0)
    precision = (right / given.sum(axis=0).clip(1)).mean()
    recall = (right / truth.sum(axis=0)).mean()
    return precision, recall, 2 * precision * recall / (precision + recall)


def mean_average_precision(ranks: Array, truth: Array) -> float:
    """Ranks count from 1 for each word; a photo that the search missed has infinity."""
    precisions = []
    for word_ranks, relevant in zip(ranks.T, truth.T, strict=True):
        found = np.sort(word_ranks[relevant])
        precisions.append((np.arange(1, len(found) + 1) / found).mean())
    return float(np.mean(precisions))


def tenths(probabilities: Array, truth: Array) -> list[tuple[int, int, float, float, float]]:
    """For each tenth of the range: its number, words, mean probability, share right, allowance."""
    rows, places = [], (probabilities * 10).astype(int).clip(0, 9)
    for tenth in np.unique(places):
        inside = places == tenth
        count, stated = inside.sum(), probabilities[inside].mean()
        allowed = max(0.07, 2.5 * np.sqrt(stated * (1 - stated) / count))
        rows.append((tenth, count, stated, truth[inside].mean(), allowed))
    return rows


def mean_iou(collection: Collection, masks: Path, names: dict[str, list[str | None]]) -> float:
    """`names` has each photo's region names. A labelled pixel that is left unnamed is a miss."""
    classes = [None, *(collection.folder / "masks/classes.txt").read_text().split()]
    confusion = np.zeros((len(classes), len(classes)))
    for photo, words in names.items():
        mask = Path(photo).with_suffix(".png")
        true = np.asarray(Image.open(collection.folder / "masks" / mask)).astype(int)
        said = np.array([0, *map(classes.index, words)])[np.asarray(Image.open(masks / mask))]
        pairs = np.bincount((true * len(classes) + said).ravel(), minlength=confusion.size)
        confusion += pairs.reshape(confusion.shape)
    right = np.diag(confusion)[1:]
    either = confusion[1:].sum(axis=1) + confusion[1:, 1:].sum(axis=0) - right
    return float((right / either).mean())
