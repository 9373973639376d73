"""A labelled collection, and the measures of accuracy on it.

They are written out here, apart from the product's own `evaluate`, so that each checks the other.
Matrices are (test photos, words).
"""

import csv
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array


@dataclass(frozen=True)
class Collection:
    """A folder with `images/`, `train.csv`, `test.csv`, and perhaps `masks/`."""

    folder: Path
    least: int = 0
    """A word is scored if it has this many training photos, and as many test photos."""

    @cached_property
    def train(self) -> dict[str, list[str]]:
        return self._read("train.csv")

    @cached_property
    def test(self) -> dict[str, list[str]]:
        return self._read("test.csv")

    @cached_property
    def words(self) -> list[str]:
        train, test = (Counter(chain(*each.values())) for each in (self.train, self.test))
        return sorted(word for word in test if min(train[word], test[word]) >= self.least)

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


def pixel_confusion(
    collection: Collection, masks: Path, names: dict[str, list[str | None]]
) -> tuple[list[str], Array]:
    """The classes, and the pixels of each (true, named) pair. `names` has each photo's regions'.

    The first row and column are unlabelled and unnamed. The last column is any other name.
    """
    classes = (collection.folder / "masks/classes.txt").read_text().splitlines()
    numbers = {None: 0} | {word: n for n, word in enumerate(classes, 1)}
    confusion = np.zeros((len(classes) + 1, len(classes) + 2))
    for photo, words in names.items():
        mask = Path(photo).with_suffix(".png")
        true = np.asarray(Image.open(collection.folder / "masks" / mask)).astype(int)
        by_region = np.array([0, *(numbers.get(word, len(classes) + 1) for word in words)])
        named = by_region[np.asarray(Image.open(masks / mask))]
        pairs = np.bincount((true * confusion.shape[1] + named).ravel(), minlength=confusion.size)
        confusion += pairs.reshape(confusion.shape)
    return classes, confusion


def overlaps(confusion: Array, *, background_scored: bool) -> Array:
    """Each class's intersection over union. A labelled pixel that is left unnamed is a miss."""
    right, named = np.diag(confusion)[1:], confusion[int(not background_scored) :, 1:-1].sum(axis=0)
    return right / (confusion[1:].sum(axis=1) + named - right).clip(1)
