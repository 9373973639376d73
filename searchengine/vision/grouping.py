"""Groups patches into regions, and draws the regions' borders along the photo's own edges.

A patch that touches an object looks like that object to the encoder, so groups of patches have a
halo. Cells smaller than a patch therefore borrow their similarity to each group from the cells
nearby that have the same colour: the sky beside a bird sides with the rest of the sky.
"""

import numpy as np
from PIL import Image
from scipy.cluster.hierarchy import fcluster, ward
from scipy.ndimage import gaussian_filter

from searchengine.arrays import Array
from searchengine.vision.colours import cell_colours

VOTER_ZOOM = 2
"""Voting cells along a patch's side."""
ROUNDS = 2
REACH = 1.1
"""How far a vote carries between voters, in patches."""
DRAWING_REACH = 0.65
"""And from voters to the cells that are drawn."""
COLOUR_REACH = np.array([14, 7, 7], np.float32)
"""How different Y, Cb and Cr may be and still share a vote. Shadows change Y most."""
SPECK = 0.22
"""Specks are smoothed away at this scale, in patches."""
GROUPING_COLOUR = 0.04
"""The weight of one `COLOUR_REACH` beside a patch's unit vector."""


def group_patches(patches: Array, image: Image.Image, count: int) -> Array:
    """(groups, patches): the members of each group, by Ward clustering of unit vectors."""
    rows, columns, width = patches.shape
    vectors = patches.reshape(-1, width)
    colours = cell_colours(image, rows, columns).reshape(-1, 3) / COLOUR_REACH
    points = np.hstack([vectors, GROUPING_COLOUR * (colours - colours.mean(axis=0))])
    pairs = ~np.tri(len(points), dtype=bool)
    distances = np.sqrt(np.maximum(-2 * np.matmul(*_factors(points, points))[pairs], 0))
    groups = fcluster(ward(distances), count, "maxclust")
    members: Array = groups == np.arange(1, groups.max() + 1)[:, None]
    return members.astype(np.float32)


def share_votes(similarity: Array, image: Image.Image) -> Array:
    """(voter rows, voter columns, groups), from each patch's similarity to each group."""
    votes = similarity.repeat(VOTER_ZOOM, axis=0).repeat(VOTER_ZOOM, axis=1)
    voters = _cells(image, similarity.shape, VOTER_ZOOM, REACH)
    affinity = _affinity(*_factors(voters, voters))
    totals = affinity @ np.ones((len(voters), 1), np.float32)
    shared = votes.reshape(len(voters), -1)
    for _ in range(ROUNDS):
        shared = affinity @ shared / totals
    return shared.reshape(votes.shape)


def tally(votes: Array, image: Image.Image, zoom: int) -> Array:
    """(groups, rows * zoom, columns * zoom): a cell belongs to the group that is largest there."""
    grid = (votes.shape[0] // VOTER_ZOOM, votes.shape[1] // VOTER_ZOOM)
    cells, voters = (_cells(image, grid, each, DRAWING_REACH) for each in (zoom, VOTER_ZOOM))
    left, right = _factors(cells, voters)
    listed, a_row = votes.reshape(len(voters), -1), len(voters) // grid[0]
    winners = np.empty((grid[0], len(cells) // grid[0]), int)
    for row, some in enumerate(np.split(left, grid[0])):
        near = slice(max(row - 2, 0) * a_row, (row + 3) * a_row)
        winners[row] = (_affinity(some, right[:, near]) @ listed[near]).argmax(axis=1)
    won = winners.reshape(grid[0] * zoom, -1) == np.arange(votes.shape[2])[:, None, None]
    smoothed: Array = gaussian_filter(won.astype(np.float32), SPECK * zoom, axes=(1, 2), truncate=2)
    return smoothed


def _cells(image: Image.Image, grid: tuple[int, ...], zoom: int, reach: float) -> Array:
    """(cells, 5): place and colour, in units of how far a vote carries."""
    rows, columns = grid[0] * zoom, grid[1] * zoom
    places = (np.indices((rows, columns), np.float32).reshape(2, -1).T + 0.5) / (zoom * reach)
    colours = (cell_colours(image, rows, columns).reshape(-1, 3) - 128) / COLOUR_REACH
    return np.hstack([places, colours])


def _factors(first: Array, second: Array) -> tuple[Array, Array]:
    """Two matrices whose product is minus half the squared distance of each pair of points."""
    halves = [-0.5 * np.square(points).sum(axis=1) for points in (first, second)]
    left = np.column_stack([first, halves[0], np.ones_like(halves[0])])
    return left, np.vstack([second.T, np.ones_like(halves[1]), halves[1]])


def _affinity(left: Array, right: Array) -> Array:
    closeness: Array = left @ right
    # Smaller numbers would be subnormal, which is many times slower.
    np.clip(closeness, -60, 0, out=closeness)
    np.exp(closeness, out=closeness)
    return closeness
