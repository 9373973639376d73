"""Segments a photo by normalized cuts, as the papers do.

The graph's nodes are superpixels, not pixels. Neighbours are joined by the length of their border
and by how alike they are in colour and texture.
"""

from math import sqrt

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_gradient_magnitude
from skimage.color import rgb2lab
from skimage.segmentation import slic

from searchengine.arrays import Array
from searchengine.graph_cuts import normalized_cuts

PIXELS = 192 * 128
"""Every photo is brought to this area, so that texture is measured at one scale."""

SUPERPIXELS = 150
COMPACTNESS = 0.12
"""SLIC's balance of shape against colour, with the photo's colours spread over 0 to 1."""

MAX_SEGMENTS = 10
DEAREST_CUT = 0.16
"""With this, Corel photos get the 5 to 10 regions that the ECCV paper describes."""

TEXTURE_WEIGHT = 2.0
MIN_SCALE = 2.0
"""In Lab units, where about 2 is the least difference that can be seen."""


def segment(image: Image.Image) -> Array:
    """(height, width) segment numbers from 0, on a copy of the photo with about PIXELS pixels."""
    zoom = sqrt(PIXELS / (image.width * image.height))
    width, height = (min(max(round(side * zoom), 1), PIXELS) for side in image.size)
    lab = rgb2lab(pixels(image, (height, width)))
    superpixels = slic(
        lab, SUPERPIXELS, COMPACTNESS, max_num_iter=3, convert2lab=False, start_label=0
    )
    texture = TEXTURE_WEIGHT * gaussian_gradient_magnitude(lab[..., 0], 1.0)
    looks = means_by_label(np.dstack([lab, texture]), superpixels)
    affinity = _affinity(looks, border_lengths(superpixels))
    segments: Array = normalized_cuts(affinity, MAX_SEGMENTS, DEAREST_CUT)[superpixels]
    return segments


def pixels(image: Image.Image, shape: tuple[int, ...]) -> Array:
    """(height, width, 3) RGB from 0 to 1."""
    resized = image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR)
    return np.asarray(resized, np.float32) / 255


def means_by_label(values: Array, labels: Array) -> Array:
    """(labels, channels) from (height, width, channels); 0 for a label that no pixel has."""
    flat = labels.ravel()
    sums = [np.bincount(flat, channel) for channel in values.reshape(len(flat), -1).T]
    means: Array = np.column_stack(sums) / np.maximum(np.bincount(flat), 1)[:, None]
    return means


def border_lengths(labels: Array) -> Array:
    """(labels, labels): how many sides of pixels each two share."""
    count = int(labels.max()) + 1
    first = np.concatenate([labels[:-1].ravel(), labels[:, :-1].ravel()]).astype(np.intp)
    second = np.concatenate([labels[1:].ravel(), labels[:, 1:].ravel()])
    pairs = (first * count + second)[first != second]
    one_way = np.bincount(pairs, minlength=count**2).reshape(count, count)
    lengths: Array = one_way + one_way.T
    return lengths


def _affinity(looks: Array, borders: Array) -> Array:
    first, second = borders.nonzero()
    differences = np.linalg.norm(looks[first] - looks[second], axis=1)
    # Scaled to the photo's own contrast, so that a misty one is cut as readily as a vivid one.
    scale = max(differences.sum() / max(len(differences), 1), MIN_SCALE)
    # A speck that is unlike all around it should not be the cheapest thing to cut off.
    similarity = np.exp(-((differences / scale) ** 2)) + 0.01
    affinity = np.eye(len(looks))
    affinity[first, second] = borders[first, second] * similarity
    return affinity
