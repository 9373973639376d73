"""Tells a picture that was retouched, cropped or turned from a different picture.

An encoder's vectors cannot: two photos of one subject lie as close as a photo and its crop. So the
pictures are laid over each other, and most parts of them must then show the same detail.
"""

# mypy: disable-error-code="no-untyped-call"

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageOps
from scipy.ndimage import gaussian_filter
from skimage.feature import SIFT, match_descriptors
from skimage.measure import ransac
from skimage.transform import SimilarityTransform, warp

from searchengine.arrays import Array
from searchengine.collection.images.decoding import decode

_SIDE = 192
"""The longer side at which pictures are compared."""
_TILES = 4
"""Along each side."""
_MIN_CORRELATION = 0.75
_MIN_AGREEMENT = 0.7
"""The share of tiles that must agree."""
_MIN_MATCHES = 4
_MIN_COVER = 0.9
"""A crop lies within its original; this much of it must."""
_FLAT = 0.002
"""Detail of less contrast than this is only the noise of compression."""
_SAME_LEVELS = 8
"""Pictures with no detail are the same if no pixel differs by more, out of 255."""


class Edit(NamedTuple):
    turn: int | None
    """The EXIF orientation that takes the old picture to the new; None if the frame changed."""


class _Features(NamedTuple):
    points: Array
    """x and y."""
    descriptors: Array


def compare_thumbnails(old: bytes, new: bytes) -> Edit | None:
    return find_edit(decode(io.BytesIO(old), _SIDE), decode(io.BytesIO(new), _SIDE))


def find_edit(old: Image.Image, new: Image.Image) -> Edit | None:
    """Takes RGB pictures, and gives None if they are different ones."""
    if old.size == new.size and np.max(np.asarray(ImageChops.difference(old, new))) <= _SAME_LEVELS:
        return Edit(1)
    for edit, first, second in _overlays(old, new):
        if _agreement(first, second) >= _MIN_AGREEMENT:
            return edit
    return None


def _overlays(old: Image.Image, new: Image.Image) -> Iterator[tuple[Edit, Array, Array]]:
    """Ways of laying one over the other, the likeliest and cheapest first."""
    old, new = (ImageOps.contain(each.convert("L"), (_SIDE, _SIDE)) for each in (old, new))
    for orientation in range(1, 9):
        old.getexif()[ExifTags.Base.Orientation] = orientation
        turned = ImageOps.exif_transpose(old)
        if abs(turned.width - new.width) + abs(turned.height - new.height) <= 2:
            yield Edit(orientation), _grey(turned.resize(new.size)), _grey(new)
    features = _features(new)
    for candidate in (old, ImageOps.mirror(old)):
        if (placed := _place(features, _features(candidate))) is None:
            continue
        # Either may be the crop of the other. The crop's frame is the one to compare in.
        pairs = (new, candidate, placed), (candidate, new, placed.inverse)
        for crop, whole, transform in pairs:
            under = warp(_grey(whole), transform, output_shape=crop.size[::-1], cval=np.nan)
            if np.isfinite(under).mean() >= _MIN_COVER:
                yield Edit(None), _grey(crop), np.where(np.isnan(under), _grey(crop), under)


def _grey(image: Image.Image) -> Array:
    return np.asarray(ImageOps.autocontrast(image), np.float32) / 255


def _features(image: Image.Image) -> _Features | None:
    sift: Any = SIFT(upsampling=1, sigma_min=1.0, c_dog=0.005)
    try:
        sift.detect_and_extract(_grey(image))
    except (RuntimeError, IndexError):  # a blank or tiny picture has none
        return None
    return _Features(sift.positions[:, ::-1], sift.descriptors)


def _place(new: _Features | None, old: _Features | None) -> SimilarityTransform | None:
    """Takes a point of the new picture to where it lay in the old."""
    if new is None or old is None or len(old.points) < _MIN_MATCHES:
        return None
    pairs = match_descriptors(new.descriptors, old.descriptors, max_ratio=0.8)
    if len(pairs) < _MIN_MATCHES:
        return None
    points = new.points[pairs[:, 0]], old.points[pairs[:, 1]]
    placed, agreeing = ransac(points, SimilarityTransform, 2, 2, stop_probability=0.999, rng=0)
    return placed if placed and agreeing.sum() >= _MIN_MATCHES else None


def _agreement(first: Array, second: Array) -> float:
    """The share of the tiles with any detail in which it is the same."""
    tiles = zip(_detail(first), _detail(second), strict=True)
    agree = [
        np.mean(a * b) >= _MIN_CORRELATION * a.std() * b.std() > 0
        for a, b in tiles
        if max(a.std(), b.std()) > _FLAT
    ]
    return float(np.mean(agree)) if agree else 0.0


def _detail(grey: Array) -> list[Array]:
    """Tiles of what a change of exposure, colour, size or compression leaves alone."""
    detail = gaussian_filter(grey, 1.5) - gaussian_filter(grey, 4)
    rows = np.array_split(detail, _TILES)
    return [tile - tile.mean() for row in rows for tile in np.array_split(row, _TILES, axis=1)]
