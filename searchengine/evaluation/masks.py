"""Reads a folder of class masks, and finds what they say of each region.

`NAME.png` is the mask of the photo `NAME.*`. A pixel's value n is the word on line n of
`classes.txt`; 0 is unlabelled.
"""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array
from searchengine.collection.words import word_key
from searchengine.errors import SearchEngineError

VOID = 255
"""PASCAL VOC and many labelling tools mark borders with this. It is read as unlabelled."""

FIRST_LABEL_SHARE = 0.5
OTHER_LABEL_SHARE = 0.2
"""A region is labelled only if one class covers most of it, as the thesis labels only coherent
regions. Other classes that cover this much are its further labels."""

NO_LABEL = -1


class Masks:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            lines = (folder / "classes.txt").read_text(encoding="utf-8-sig").rstrip().splitlines()
        except (OSError, UnicodeDecodeError) as error:
            raise SearchEngineError(
                f"Cannot read {folder / 'classes.txt'} ({error}); a folder of masks needs that "
                "file, in UTF-8, with the word for pixel value n on line n."
            ) from error
        self.classes = [line.strip() for line in lines]
        self._files = {_stem(path): path for path in folder.iterdir() if _is_png(path)}

    def for_photos(self, photos: Iterable[bytes]) -> dict[bytes, Path]:
        """The mask of each photo that has one."""
        stems = {photo: _stem(Path(os.fsdecode(photo))) for photo in photos}
        found = {photo: stem for photo, stem in stems.items() if stem in self._files}
        for stem, count in Counter(found.values()).items():
            if count > 1:
                raise SearchEngineError(
                    f"{count} photos have the name of the mask {self._files[stem]}, so it could "
                    "belong to any of them; rename the photos or remove the mask."
                )
        return {photo: self._files[stem] for photo, stem in found.items()}

    def read(self, path: Path) -> Array:
        """(height, width) class numbers."""
        try:
            with Image.open(path) as image:
                values = np.asarray(image)
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise SearchEngineError(f"Cannot read the mask {path} ({error}); replace it.") from error
        if values.ndim != 2:
            raise SearchEngineError(
                f"The mask {path} is in colour; save it as a greyscale or palette PNG whose values "
                "are line numbers of classes.txt."
            )
        if len(self.classes) < VOID:
            values = np.where(values == VOID, 0, values)
        if values.max() > len(self.classes):
            raise SearchEngineError(
                f"The mask {path} has the value {values.max()}, but classes.txt has only "
                f"{len(self.classes)} lines; add the missing words."
            )
        return values

    def overlaps(self, regions: Array, count: int, mask: Array) -> Array:
        """(count + 1, classes + 1): the pixels of each region number that have each class."""
        width = len(self.classes) + 1
        pairs = regions.ravel().astype(np.intp) * width + mask.ravel()
        return np.bincount(pairs, minlength=(count + 1) * width).reshape(count + 1, width)


def first_labels(overlaps: Array) -> Array:
    """(regions,): the place in `Masks.classes` of the class that covers most of each."""
    mostly = _shares(overlaps) > FIRST_LABEL_SHARE
    return np.where(mostly.any(axis=1), mostly.argmax(axis=1), NO_LABEL)


def all_labels(overlaps: Array) -> Array:
    """(regions, classes) bool"""
    labels: Array = _shares(overlaps) >= OTHER_LABEL_SHARE
    return labels & (first_labels(overlaps) != NO_LABEL)[:, None]


def _shares(overlaps: Array) -> Array:
    shares: Array = overlaps[1:, 1:] / np.maximum(overlaps[1:].sum(axis=1, keepdims=True), 1)
    return shares


def _stem(path: Path) -> str:
    return word_key(path.stem)


def _is_png(path: Path) -> bool:
    return path.suffix.lower() == ".png"
