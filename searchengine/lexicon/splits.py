"""Decides which keyworded photos are held out together, so that held-out figures are honest.

A model that has seen one frame of a burst knows the others by heart. Near-identical pictures
therefore always stay together, and whole shoots do wherever there are enough of them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from searchengine.arrays import Array, unit
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.settings import LexiconSettings

FOLDS = 5
FEWEST_PHOTOS = 20
FEWEST_GROUPS = 10
LARGEST_GROUP = 0.5
"""Groups cannot be split fairly if one has more than this share of the photos."""
MOST_HELD_OUT = 5000
MOST_CELLS = 10_000_000
"""Held-out photos times words."""
TWIN_LIKENESS = 0.9
TWIN_LIKENESS_OF_FEATURES = 0.98
"""For the papers' 30 features, once standardized."""
_BLOCK = 2000


@dataclass(frozen=True)
class Fold:
    tested: Array
    """Rows of keyworded photos, rising."""
    withheld: Array
    """Those, and every other taught photo that would give them away."""


@dataclass(frozen=True)
class Split:
    folds: list[Fold]
    method: str


def split_photos(examples: Examples, settings: LexiconSettings) -> Split | None:
    """None if there are too few keyworded photos, or too few that differ."""
    rows = examples.known
    keyworded = examples.keyworded[rows]
    if keyworded.sum() < FEWEST_PHOTOS:
        return None
    random = np.random.default_rng(settings.seed)
    most = min(MOST_HELD_OUT, MOST_CELLS // len(examples.word_ids))
    # Only these may be tested, so only their twins need finding: the time stays linear.
    candidates = np.sort(random.permutation(np.flatnonzero(keyworded))[:most])
    twins = _twins(examples.photos.photo_vectors, rows, candidates, settings)
    _, firsts, shoots = np.unique(examples.shoots[rows], return_index=True, return_inverse=True)
    together = np.column_stack([np.arange(len(rows)), firsts[shoots]])
    for links, kept in (
        (np.vstack([twins, together]), "whole shoots (a folder's photos of one day)"),
        (twins, "bursts and near copies (there are too few shoots to hold out whole)"),
    ):
        graph = coo_array((np.ones(len(links), bool), links.T), shape=(len(rows), len(rows)))
        groups = connected_components(graph, directed=False)[1]
        sizes = np.bincount(groups[candidates], minlength=groups.max() + 1)
        if np.count_nonzero(sizes) >= FEWEST_GROUPS and sizes.max() <= LARGEST_GROUP * sizes.sum():
            places = _deal(sizes, random)[groups]
            count = FOLDS if settings.helped and len(rows) <= FOLDS * MOST_HELD_OUT else 1
            folds = [
                Fold(rows[candidates[places[candidates] == n]], rows[places == n])
                for n in range(count)
            ]
            return Split(folds, _describe(folds, kept))
    return None


def _twins(vectors: Array, rows: Array, candidates: Array, settings: LexiconSettings) -> Array:
    """(pairs, 2): places in `rows` of pictures so alike that one gives the other away."""
    if settings.given_blobs:
        return np.empty((0, 2), int)
    own = vectors[rows[candidates]]
    # An encoder's vectors are bytes, of which only the direction counts.
    encoded = own.dtype == np.int8
    mean, spread = (0, 1) if encoded else (own.mean(axis=0), own.std(axis=0).clip(1e-6))
    least = TWIN_LIKENESS if encoded else TWIN_LIKENESS_OF_FEATURES
    directions, pairs = unit((own - mean) / spread), []
    for start in range(0, len(rows), _BLOCK):
        block = unit((vectors[rows[start : start + _BLOCK]] - mean) / spread)
        first, second = np.nonzero(block @ directions.T >= least)
        pairs.append(_spanning(first + start, candidates[second], len(rows)))
    return np.concatenate(pairs)


def _spanning(first: Array, second: Array, count: int) -> Array:
    """Fewer pairs that join the same groups, since a time lapse has millions."""
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    groups = connected_components(graph, directed=False)[1]
    members = np.union1d(first, second)
    return np.column_stack([members, np.unique(groups, return_index=True)[1][groups[members]]])


def _deal(sizes: Array, random: np.random.Generator) -> Array:
    """Each group's fold. Largest first, each goes to the emptiest; those of no size go to none."""
    folds, filled = np.full(len(sizes), -1), np.zeros(FOLDS, int)
    shuffled = random.permutation(np.flatnonzero(sizes))
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        # From the last, so that the first fold, which may be the only one, is not one giant.
        folds[group] = FOLDS - 1 - filled[::-1].argmin()
        filled[folds[group]] += sizes[group]
    return folds


def _describe(folds: list[Fold], kept: str) -> str:
    photos = sum(len(fold.tested) for fold in folds)
    turns = f" in {len(folds)} turns" if len(folds) > 1 else ""
    return f"{photos:,} keyworded photos, held out{turns}, keeping together {kept}."
