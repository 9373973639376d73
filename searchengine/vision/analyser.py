"""Looks at a picture: its regions, a vector for each, and a vector for the whole."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from searchengine.arrays import Array, unit
from searchengine.collection.images.decoding import decode
from searchengine.progress import Progress
from searchengine.vision.analysis import MAX_REGIONS, Analysis
from searchengine.vision.colours import colour_histogram
from searchengine.vision.encoders import Encoder, Tokens, dinov2
from searchengine.vision.grouping import VOTER_ZOOM, group_patches, share_votes, tally
from searchengine.vision.outlines import regions_from_labels
from searchengine.vision.settings import PATCH_SIDE, VisionSettings

OUTLINE_ZOOM = 3
"""Cells along a patch's side when outlines are traced; masks get a cell for each pixel."""

MEAN_PATCH_WEIGHT, COLOUR_WEIGHT = 0.8, 0.6
"""The lengths of the other parts of a photo's vector, beside the class token's 1."""


def prepare(settings: VisionSettings, model_folder: Path | None, progress: Progress) -> None:
    """Downloads and builds what `Analyser` needs. Call it once before starting workers."""
    if settings.encoder:
        dinov2.prepare(settings, model_folder, progress)


class Analyser:
    """Takes upright RGB pictures, and uses one core."""

    def __init__(self, settings: VisionSettings, model_folder: Path | None = None) -> None:
        self._settings = settings
        self._encoder: Encoder | None = (
            dinov2.Dinov2(settings, model_folder) if settings.encoder else None
        )

    def analyse(self, image: Image.Image) -> Analysis:
        return self.analyse_all([image])[0]

    def analyse_all(self, images: Sequence[Image.Image]) -> list[Analysis]:
        """The same as one by one, but a GPU takes them as a batch."""
        if self._encoder is None:
            return [_by_normalized_cuts(image, self._settings)[0] for image in images]
        encoded = self._encoder.encode(images)
        return [self._by_patches(*pair)[0] for pair in zip(images, encoded, strict=True)]

    def analyse_with_mask(
        self, image: Image.Image, size: tuple[int, int]
    ) -> tuple[Analysis, Array]:
        """The mask is (height, width) region numbers, with 0 where a region was dropped."""
        if self._encoder is None:
            analysis, labels = _by_normalized_cuts(image, self._settings)
        else:
            (tokens,) = self._encoder.encode([image])
            analysis, votes = self._by_patches(image, tokens)
            labels = tally(votes, image, PATCH_SIDE).argmax(axis=0) + 1
        mask = Image.fromarray(labels.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)
        return analysis, np.asarray(mask)

    def _by_patches(self, image: Image.Image, tokens: Tokens) -> tuple[Analysis, Array]:
        """Also gives the votes for each region."""
        assert self._encoder is not None
        patches = unit(tokens.patches)
        rows, columns = (OUTLINE_ZOOM * VOTER_ZOOM * side for side in patches.shape[:2])
        small = image.resize((columns, rows), Image.Resampling.BOX)
        groups = self._encoder.pool(tokens, group_patches(patches, small, self._settings.regions))
        votes = share_votes(patches @ groups.T, small)
        shares = tally(votes, small, OUTLINE_ZOOM)
        winners = shares.argmax(axis=0)
        # A group that was only a halo wins next to nothing, and gives that up to the others.
        kept = _largest(winners, self._settings)
        cells = shares[kept].argmax(axis=0)
        order = np.argsort(-np.bincount(cells.ravel()), kind="stable")
        regions, kept = regions_from_labels(np.argsort(order)[cells] + 1), kept[order]
        parts = [
            unit(tokens.photo),
            MEAN_PATCH_WEIGHT * unit(patches.sum(axis=(0, 1))),
            COLOUR_WEIGHT * unit(colour_histogram(small)),
        ]
        analysis = Analysis(regions, _compact(groups[kept]), _compact(np.concatenate(parts)))
        return analysis, votes[..., kept]


def _by_normalized_cuts(image: Image.Image, settings: VisionSettings) -> tuple[Analysis, Array]:
    """Also gives each pixel's region number."""
    from searchengine.vision.classic.normalized_cuts import segment
    from searchengine.vision.classic.thesis_features import region_features

    segments = segment(image)
    kept = _largest(segments, settings)
    numbers = np.zeros(segments.max() + 1, int)
    numbers[kept] = np.arange(1, len(kept) + 1)
    labels = numbers[segments]
    regions = regions_from_labels(labels)
    features = region_features(image, labels).astype(np.float32)
    whole = np.average(features, axis=0, weights=[region.area for region in regions])
    return Analysis(regions, features, whole.astype(np.float32)), labels


def _largest(labels: Array, settings: VisionSettings) -> Array:
    """The labels that become regions, largest first."""
    areas = np.bincount(labels.ravel()) / labels.size
    large = int(np.count_nonzero(areas > settings.smallest_area))
    return np.argsort(-areas, kind="stable")[: min(max(large, 1), settings.regions, MAX_REGIONS)]


def _compact(vectors: Array) -> Array:
    """A byte a dimension. Only a vector's direction is used, so its scale is not kept."""
    scaled: Array = np.round(127 * vectors / np.abs(vectors).max(axis=-1, keepdims=True))
    return scaled.astype(np.int8)


# A JPEG decodes at 1/2, 1/4 or 1/8 of its size, so asking for 200 pixels gives 200 to 400,
# and the decoded picture is its own thumbnail with no resizing.
_MIN_SIDE = 200


def decode_for(
    vision: VisionSettings, source: bytes | io.BytesIO, orientation: int | None
) -> Image.Image:
    """The pixels that are analysed, whichever way a photo arrives."""
    return decode(source, max(vision.decode_side, _MIN_SIDE), orientation)
