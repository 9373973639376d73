"""Reads a folder of class masks, and finds what they say of each region.

`NAME.png` is the mask of the photo `NAME.*`. A pixel's value n is the word on line n of
`classes.txt`; 0 is unlabelled.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.store.database import Row
from searchengine.text.encoding import decode_text
from searchengine.text.words import tidy, word_key
from searchengine.vision.outlines import outline_mask

VOID = 255
"""PASCAL VOC and many labelling tools mark borders with this. It is read as unlabelled."""

FIRST_LABEL_SHARE = 0.5
OTHER_LABEL_SHARE = 0.2
"""A region is labelled only if one class covers most of it, as the thesis labels only coherent
regions. Other classes that cover this much are its further labels."""

NO_LABEL = -1

_MAX_SIDE = 320
"""Outlines are no finer than this, so larger masks are scaled down to it."""
_SHAPE_TOLERANCE = 0.05


class Masked(NamedTuple):
    picture_id: int
    mask: Path
    photo_size: tuple[int, int]


@dataclass(frozen=True)
class Overlaps:
    """The pixels of each class in some photos. Class 0 is unlabelled."""

    regions: Array
    """(regions, classes + 1), for all the regions of the photos in turn."""
    outside: Array
    """(classes + 1,): in no region."""

    @property
    def first_labels(self) -> Array:
        """(regions,): the place in `Masks.classes` of the class that covers most of each."""
        mostly = self._shares > FIRST_LABEL_SHARE
        return np.where(mostly.any(axis=1), mostly.argmax(axis=1), NO_LABEL)

    @property
    def all_labels(self) -> Array:
        """(regions, classes) bool"""
        labelled = self.first_labels != NO_LABEL
        labels: Array = (self._shares >= OTHER_LABEL_SHARE) & labelled[:, None]
        return labels

    @property
    def _shares(self) -> Array:
        shares: Array = self.regions[:, 1:] / self.regions.sum(axis=1, keepdims=True).clip(1)
        return shares


class Masks:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.classes, self._class_of_value = _read_classes(folder / "classes.txt")
        self._files = {_stem(p): p for p in sorted(folder.iterdir()) if p.suffix.lower() == ".png"}

    def word_ids(self, words: Iterable[Row]) -> Array:
        """(classes,): each one's id among these rows of `word_id` and `word`, or 0."""
        ids = {word_key(row["word"]): row["word_id"] for row in words}
        found = np.array([ids.get(word_key(name), 0) for name in self.classes])
        if not found.any():
            raise SearchEngineError(
                f"No line of {self.folder / 'classes.txt'} is a word that the index learns; "
                "spell the classes as your keywords are spelled."
            )
        return found

    def find(self, images: Iterable[Row]) -> list[Masked]:
        """The pictures that have a mask, in order, among these rows of `catalog.images`."""
        owners: dict[Path, dict[int, Masked]] = defaultdict(dict)
        for image in images:
            if image["location"] is None:
                raise SearchEngineError("Ready-made blobs have no pixels; leave out --masks.")
            if mask := self._files.get(_stem(Path(os.fsdecode(image["location"])))):
                size = image["width"], image["height"]
                owners[mask][image["picture_id"]] = Masked(image["picture_id"], mask, size)
        for mask, pictures in owners.items():
            if len(pictures) > 1:
                raise SearchEngineError(
                    f"{len(pictures)} different photos have the name of the mask {mask}, so it "
                    "could belong to any of them; rename the photos or remove the mask."
                )
        once_each = {n: each for pictures in owners.values() for n, each in pictures.items()}
        return sorted(once_each.values())

    def overlaps(self, photos: Sequence[Masked], regions: Iterable[Row]) -> Overlaps:
        """`regions` are rows of `picture_id`, `region` and `outline`."""
        outlines = defaultdict(list)
        for row in sorted(regions, key=lambda row: row["region"]):
            outlines[row["picture_id"]].append(row["outline"])
        counted = [self._count(photo, outlines[photo.picture_id]) for photo in photos]
        return Overlaps(
            regions=np.concatenate([pixels[1:] for pixels in counted]),
            outside=np.sum([pixels[0] for pixels in counted], axis=0),
        )

    def _count(self, photo: Masked, outlines: Sequence[str]) -> Array:
        """(regions + 1, classes + 1)"""
        classes = self._read(photo)
        numbers = np.zeros(classes.shape, np.intp)
        for number, outline in enumerate(outlines, 1):
            numbers[outline_mask(outline, (classes.shape[1], classes.shape[0]))] = number
        shape = len(outlines) + 1, len(self.classes) + 1
        pairs = np.ravel_multi_index((numbers.ravel(), classes.ravel()), shape)
        return np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)

    def _read(self, photo: Masked) -> Array:
        """(height, width) class numbers."""
        path, (width, height) = photo.mask, photo.photo_size
        try:
            with Image.open(path, formats=["PNG"]) as image:
                size = image.size
                image.thumbnail((_MAX_SIDE,) * 2, Image.Resampling.NEAREST, reducing_gap=None)
                values = _class_values(np.asarray(image), path)
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise SearchEngineError(f"Cannot read the mask {path} ({error}); fix it.") from error
        if abs(size[0] * height / (size[1] * width) - 1) > _SHAPE_TOLERANCE:
            raise SearchEngineError(
                f"The mask {path} is {size[0]} by {size[1]} and its photo, upright, is {width} by "
                f"{height}; give the mask the photo's shape."
            )
        if len(self._class_of_value) <= VOID:
            values[values == VOID] = 0
        if values.max() >= len(self._class_of_value):
            raise SearchEngineError(
                f"The mask {path} has the value {values.max()}, but classes.txt has only "
                f"{len(self._class_of_value) - 1} lines; add the missing words."
            )
        classes: Array = self._class_of_value[values]
        return classes


def _read_classes(path: Path) -> tuple[list[str], Array]:
    """The distinct words, and each pixel value's number among them: 0 for a blank line."""
    try:
        text, _ = decode_text(path.read_bytes())
    except OSError as error:
        raise SearchEngineError(
            f"Cannot read {path} ({error.strerror}); a folder of masks needs that file, with the "
            "word for pixel value n on line n."
        ) from error
    lines = [tidy(line) for line in text.rstrip().splitlines()]
    words = {word_key(line): line for line in lines if line}
    numbers = {key: number for number, key in enumerate(words, 1)}
    return list(words.values()), np.array([0, *(numbers.get(word_key(s), 0) for s in lines)])


def _class_values(pixels: Array, path: Path) -> Array:
    """Editors often save grey as RGB, or add transparency, which means unlabelled."""
    channels = np.atleast_3d(pixels).astype(np.intp)
    if channels.shape[2] in (2, 4):
        channels = channels[..., :-1] * (channels[..., -1:] > 0)
    if (channels != channels[..., :1]).any():
        raise SearchEngineError(
            f"The mask {path} is in colour; save it as a greyscale or palette PNG whose values "
            "are line numbers of classes.txt."
        )
    return channels[..., 0]


def _stem(path: Path) -> str:
    return word_key(path.stem)
