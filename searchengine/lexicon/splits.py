"""Decides which keyworded photos are held out together, so that held-out figures are honest.

A model that has seen one frame of a burst knows the others by heart. Near-identical pictures
therefore always stay together, and whole shoots do wherever there are enough of them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from searchengine.arrays import Array, unit
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.settings import LexiconSettings

FOLDS = 5
MIN_PHOTOS = 20
MIN_GROUPS = 10
MAX_SHARE = 0.5
"""Photos cannot be split fairly if one group has more of them than this."""
MAX_HELD_OUT = 5000
MAX_CELLS = 10_000_000
"""Held-out photos times words."""
NEAR_DUPLICATE_SIMILARITY = 0.9
NEAR_DUPLICATE_FEATURES = 0.98
"""For the papers' 30 features, once standardized."""
_BLOCK = 2000


@dataclass(frozen=True)
class Fold:
    tested: Array
    """Rows of keyworded photos, rising."""
    withheld: Array
    """Those, and every other labelled photo that would give them away."""


@dataclass(frozen=True)
class Split:
    folds: list[Fold]
    method: str


def split_photos(data: TrainingSet, rows: Array, settings: LexiconSettings) -> Split | None:
    """None if the labelled `rows` have too few keyworded photos, or too few that differ."""
    if data.keyworded[rows].sum() < MIN_PHOTOS:
        return None
    shoots = np.unique(data.shoots[rows], return_inverse=True)[1]
    recurring = _words_recur(data.keywords[rows], shoots)
    if recurring and (folds := _fold(data, rows, shoots, settings)):
        return Split(folds, _describe(folds, "whole shoots (a folder's photos of one day)"))
    if folds := _fold(data, rows, np.arange(len(rows)), settings):
        kept = "bursts and near copies (too few shoots are of the same subjects to hold out whole)"
        return Split(folds, _describe(folds, kept))
    return None


def _words_recur(keywords: csr_array, shoots: Array) -> bool:
    """With a folder for each subject, holding out a folder would hold out its word."""
    photos, words = keywords.nonzero()
    spread = np.bincount(np.unique(np.column_stack([words, shoots[photos]]), axis=0)[:, 0])
    return bool(2 * np.count_nonzero(spread[words] > 1) > len(words))


def _fold(data: TrainingSet, rows: Array, units: Array, settings: LexiconSettings) -> list[Fold]:
    """Folds that divide no unit and part no near-duplicates; none if that cannot be done fairly."""
    random = np.random.default_rng(settings.seed)
    keyworded = data.keyworded[rows]
    # Each fold is a training, and in a large collection one fold tests enough photos.
    cross_validated = settings.fused and len(rows) <= 2 * MAX_HELD_OUT
    eligible = keyworded if cross_validated else keyworded & (_deal(units, keyworded, random) == 0)
    most = min(MAX_HELD_OUT, MAX_CELLS // len(data.word_ids))
    tested = np.sort(random.permutation(np.flatnonzero(eligible))[:most])
    if not len(tested):
        return []
    # Only the tested photos' near-duplicates need finding, so the time stays linear.
    pairs = _near_duplicates(data.pictures.photo_vectors, rows, tested, settings)
    groups = _join(units[pairs[:, 0]], units[pairs[:, 1]], units.max() + 1)[units]
    sizes = np.bincount(groups[keyworded])
    if np.count_nonzero(sizes) < MIN_GROUPS or sizes.max() > MAX_SHARE * sizes.sum():
        return []
    if cross_validated:
        places = _deal(groups, keyworded, random)
        numbers = np.unique(places[tested])
        return [Fold(rows[tested[places[tested] == n]], rows[places == n]) for n in numbers]
    # Their near-duplicates swell the fold, so it is cut back to its share.
    chosen = random.permutation(np.unique(groups[tested]))
    withheld = np.isin(groups, chosen[sizes[chosen].cumsum() - sizes[chosen] < sizes.sum() / FOLDS])
    return [Fold(rows[tested[withheld[tested]]], rows[withheld])]


def _near_duplicates(
    vectors: Array, rows: Array, tested: Array, settings: LexiconSettings
) -> Array:
    """(pairs, 2): places in `rows` of pictures so alike that one gives the other away."""
    if settings.given_blobs:
        return np.empty((0, 2), int)
    own = vectors[rows[tested]]
    # An encoder's vectors are bytes, of which only the direction counts.
    encoded = own.dtype == np.int8
    mean, spread = (0, 1) if encoded else (own.mean(axis=0), own.std(axis=0).clip(1e-6))
    least = NEAR_DUPLICATE_SIMILARITY if encoded else NEAR_DUPLICATE_FEATURES
    directions, pairs = unit((own - mean) / spread), []
    for start in range(0, len(rows), _BLOCK):
        block = unit((vectors[rows[start : start + _BLOCK]] - mean) / spread)
        first, second = np.nonzero(block @ directions.T >= least)
        # A time lapse has millions of pairs; one for each of its frames joins it just as well.
        groups = _join(first + start, tested[second], len(rows))
        members = np.union1d(first + start, tested[second])
        leaders = np.unique(groups, return_index=True)[1]
        pairs.append(np.column_stack([members, leaders[groups[members]]]))
    return np.concatenate(pairs)


def _join(first: Array, second: Array, count: int) -> Array:
    """(count,): the group of each, once these pairs are joined."""
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    groups: Array = connected_components(graph, directed=False)[1]
    return groups


def _deal(groups: Array, counted: Array, random: np.random.Generator) -> Array:
    """Each photo's fold, or -1 if none of its group is counted. Large groups are dealt first."""
    sizes = np.bincount(groups[counted], minlength=groups.max() + 1)
    folds, filled = np.full(len(sizes), -1), np.zeros(FOLDS, int)
    shuffled = random.permutation(np.flatnonzero(sizes))
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        # From the last, so that the first fold, which may be the only one, is not one giant.
        folds[group] = FOLDS - 1 - filled[::-1].argmin()
        filled[folds[group]] += sizes[group]
    return np.asarray(folds[groups])


def _describe(folds: list[Fold], kept: str) -> str:
    photos = sum(len(fold.tested) for fold in folds)
    how = f"in {len(folds)}-fold cross-validation" if len(folds) > 1 else "held out"
    return f"{photos:,} keyworded photos, {how}, keeping together {kept}."
