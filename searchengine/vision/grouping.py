"""Groups patches into regions, and draws the regions' borders along the photo's own edges."""

import numpy as np
from PIL import Image
from scipy.cluster.hierarchy import fcluster, ward

from searchengine.arrays import Array

REACH = 0.6
"""How far a patch's vote carries, in patches."""

COLOUR_REACH = 30.0
"""How different a colour may be and still get a patch's vote, in 8-bit levels."""


def group_patches(patches: Array, count: int) -> Array:
    """(patches,): Ward clustering of unit vectors into at most `count` groups, from 0."""
    likeness = (patches @ patches.T)[np.triu_indices(len(patches), 1)]
    distances = np.sqrt(np.maximum(2 - 2 * likeness, 0))
    groups: Array = fcluster(ward(distances), count, "maxclust") - 1
    return groups


def label_pixels(groups: Array, image: Image.Image, zoom: int) -> Array:
    """(rows * zoom, columns * zoom): the group of each cell, from those of (rows, columns) patches.

    Joint bilateral upsampling: the nine patches around a cell vote for their groups, and a vote
    counts for more the nearer the patch is and the more alike their colours are.
    """
    rows, columns = groups.shape
    resized = image.resize((columns * zoom, rows * zoom), Image.Resampling.BOX)
    cells = np.asarray(resized, np.float32).reshape(rows, zoom, columns, zoom, 3)
    cells = cells.swapaxes(1, 2).reshape(rows * columns, zoom * zoom, 3)
    steps = np.indices((3, 3)).reshape(2, 9).T - 1
    places = np.indices((rows, columns)).reshape(2, -1).T[:, None] + steps
    voters = np.ravel_multi_index((places[..., 0], places[..., 1]), groups.shape, mode="clip")
    within = (np.indices((zoom, zoom)).reshape(2, -1).T[:, None] + 0.5) / zoom - 0.5
    distance = ((within - steps) ** 2).sum(axis=-1) / (2 * REACH**2)
    colours = cells.mean(axis=1)[voters]
    squared = (cells**2).sum(axis=-1)[..., None] + (colours**2).sum(axis=-1)[:, None]
    difference = squared - 2 * cells @ colours.swapaxes(1, 2)
    weights = np.exp(-distance) / (1 + difference / COLOUR_REACH**2)
    votes = weights @ np.eye(groups.max() + 1)[groups.ravel()[voters]]
    winners = votes.argmax(axis=-1).reshape(rows, columns, zoom, zoom)
    labels: Array = winners.swapaxes(1, 2).reshape(rows * zoom, columns * zoom)
    return labels
