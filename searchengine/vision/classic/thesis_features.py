"""The 30 features by which the thesis describes a region (4.1.3).

| columns  | features                                                                   |
| -------- | -------------------------------------------------------------------------- |
| 0 to 5   | area, x, y, area over boundary squared, convexity, moment of inertia       |
| 6 to 11  | mean and standard deviation of R, G and B                                  |
| 12 to 17 | mean and standard deviation of L*, a* and b*                               |
| 18 to 29 | oriented energy in 12 directions, 30 degrees apart                         |
"""

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.spatial import ConvexHull
from skimage.color import rgb2lab

from searchengine.arrays import Array
from searchengine.vision.classic.normalized_cuts import border_lengths, means_by_label, pixels

FILTER_SIGMA = 1.0
DIRECTIONS = np.radians(np.arange(0, 360, 30), dtype=np.float32)


def region_features(image: Image.Image, labels: Array) -> Array:
    """(regions, 30) for labels from 1; pixels labelled 0 belong to no region."""
    rgb = pixels(image, labels.shape)
    lab = rgb2lab(rgb)
    appearance = [*_mean_and_spread(rgb, labels), *_mean_and_spread(lab, labels)]
    appearance.append(_oriented_energy(lab[..., 0], labels))
    return np.hstack([_shape(labels), np.hstack(appearance)[1:]])


def _mean_and_spread(values: Array, labels: Array) -> tuple[Array, Array]:
    means = means_by_label(values, labels)
    return means, np.sqrt(means_by_label((values - means[labels]) ** 2, labels))


def _oriented_energy(lightness: Array, labels: Array) -> Array:
    """The root mean square of a Gaussian derivative, steered to each direction.

    Only rises count, which is what makes a direction differ from its opposite.
    """
    across = gaussian_filter(lightness, FILTER_SIGMA, order=(0, 1))
    down = gaussian_filter(lightness, FILTER_SIGMA, order=(1, 0))
    slopes = np.dstack([across, down]) @ np.stack([np.cos(DIRECTIONS), np.sin(DIRECTIONS)])
    energy: Array = np.sqrt(means_by_label(np.maximum(slopes, 0) ** 2, labels))
    return energy


def _shape(labels: Array) -> Array:
    height, width = labels.shape
    areas = np.bincount(labels.ravel())[1:]
    centres, spreads = _mean_and_spread(np.dstack([*np.indices(labels.shape)]) + 0.5, labels)
    # The frame of 0 makes the photo's edge part of a boundary.
    boundaries = border_lengths(np.pad(labels, 1)).sum(axis=1)[1:]
    hulls = [_hull_area(labels == number) for number in range(1, len(areas) + 1)]
    return np.column_stack(
        [
            areas / labels.size,
            centres[1:, 1] / width,
            centres[1:, 0] / height,
            areas / boundaries**2,
            areas / hulls,
            (spreads[1:] ** 2).sum(axis=1) / areas,
        ]
    )


def _hull_area(inside: Array) -> float:
    """Of the outer corners of each row's first and last pixel."""
    rows = np.flatnonzero(inside.any(axis=1))
    lefts = inside[rows].argmax(axis=1)
    rights = inside.shape[1] - inside[rows, ::-1].argmax(axis=1)
    corners = [np.column_stack([x, y]) for x in (lefts, rights) for y in (rows, rows + 1)]
    return float(ConvexHull(np.concatenate(corners)).volume)
