"""Looks at a picture: its regions, a vector for each, and a vector for the whole."""

from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array
from searchengine.progress import Progress
from searchengine.vision.analysis import MOST_REGIONS, Analysis
from searchengine.vision.dinov2 import Encoder, patch_grid, prepare_encoder
from searchengine.vision.grouping import group_patches, label_pixels
from searchengine.vision.outlines import regions_from_labels
from searchengine.vision.settings import PATCH_SIDE, VisionSettings

OUTLINE_ZOOM = 3
"""Cells along a patch's side when outlines are traced; masks get a cell for each pixel."""


def prepare(settings: VisionSettings, model_folder: Path | None, progress: Progress) -> None:
    """Downloads and builds what `Analyser` needs. Call it once before starting workers."""
    if settings.encoder:
        prepare_encoder(settings.encoder, model_folder, progress)


class Analyser:
    """Takes upright RGB pictures, and uses one core."""

    def __init__(self, settings: VisionSettings, model_folder: Path | None = None) -> None:
        self._settings = settings
        self._encoder = (
            Encoder(*prepare_encoder(settings.encoder, model_folder, Progress()))
            if settings.encoder
            else None
        )
        self.device = self._encoder.device if self._encoder else "CPU"

    def analyse(self, image: Image.Image) -> Analysis:
        return self._analyse(image)[0]

    def analyse_with_mask(
        self, image: Image.Image, size: tuple[int, int]
    ) -> tuple[Analysis, Array]:
        """The mask is (height, width) region numbers, with 0 where a region was dropped."""
        analysis, labels = self._analyse(image)
        if self._encoder:
            labels = label_pixels(labels, image, PATCH_SIDE)
        mask = Image.fromarray(labels.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
        return analysis, np.asarray(mask)

    def _analyse(self, image: Image.Image) -> tuple[Analysis, Array]:
        if self._encoder:
            return _by_patches(self._encoder, image, self._settings)
        return _by_normalized_cuts(image, self._settings)


def _by_patches(
    encoder: Encoder, image: Image.Image, settings: VisionSettings
) -> tuple[Analysis, Array]:
    """Also gives each patch's region number."""
    grid = patch_grid(image.size, settings.patches)
    tokens = encoder.encode(image, *grid)
    patches = _unit(tokens[-1, 1:])
    groups = group_patches(patches, settings.regions).reshape(grid)
    cells = label_pixels(groups, image, OUTLINE_ZOOM)
    cells[OUTLINE_ZOOM // 2 :: OUTLINE_ZOOM, OUTLINE_ZOOM // 2 :: OUTLINE_ZOOM] = groups
    numbers = _numbers_by_area(cells, settings)
    members = numbers[groups].ravel() == np.arange(1, numbers.max() + 1)[:, None]
    whole = _unit(np.stack([tokens[-1, 0], tokens[-2, 0], patches.mean(axis=0)])).ravel()
    regions = regions_from_labels(numbers[cells])
    return Analysis(regions, _compact(members @ patches), _compact(whole)), numbers[groups]


def _by_normalized_cuts(image: Image.Image, settings: VisionSettings) -> tuple[Analysis, Array]:
    """Also gives each pixel's region number."""
    from searchengine.vision.normalized_cuts import segment
    from searchengine.vision.thesis_features import region_features

    segments = segment(image)
    labels = _numbers_by_area(segments, settings)[segments]
    regions = regions_from_labels(labels)
    features = region_features(image, labels).astype(np.float32)
    whole = np.average(features, axis=0, weights=[region.area for region in regions])
    return Analysis(regions, features, whole.astype(np.float32)), labels


def _numbers_by_area(labels: Array, settings: VisionSettings) -> Array:
    """For each label its region's number, 1 for the largest, or 0 if it is dropped."""
    areas = np.bincount(labels.ravel()) / labels.size
    large = np.count_nonzero(areas > settings.smallest_area)
    kept = np.argsort(-areas, kind="stable")[: min(max(large, 1), settings.regions, MOST_REGIONS)]
    numbers = np.zeros(len(areas), int)
    numbers[kept] = np.arange(1, len(kept) + 1)
    return numbers


def _unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def _compact(vectors: Array) -> Array:
    """A byte a dimension. Only a vector's direction is used, so its scale is not kept."""
    scaled: Array = np.round(127 * vectors / np.abs(vectors).max(axis=-1, keepdims=True))
    return scaled.astype(np.int8)
