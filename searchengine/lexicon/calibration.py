"""Turns raw scores into probabilities that mean what they say, and sets the cut-off.

The log odds are a rising, piecewise linear function of the score. There is one such curve for
words with hardly any examples and one for words with many, and each word lies between the two. A
word's own examples are too few to fit a curve, so all words share these.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from searchengine.arrays import Array

KNOTS = np.array([-0.2, 0, 0.01, 0.03, 0.07, 0.14, 0.25, 0.4, 0.6, 0.8, 1, 1.5])
_AT_FACE_VALUE = logit(np.r_[1e-4, 1e-3, KNOTS[2:-2], 0.95, 0.99])
HALFWAY_EXAMPLES = 15
"""A word with this many examples is midway between the curves."""
_PULL, _STIFFNESS = 0.1, 0.5
"""With little evidence, curves stay near taking scores at face value, and stay smooth."""
_SCORE_BINS, _MIX_BINS = 200, 10

UNCALIBRATED_CUTOFF = 0.4
CUTOFFS = np.arange(20, 51, 2) / 100
MIN_PRECISION = 0.6
"""Of all the words that pass the cut-off, at least this share should be right."""


@dataclass(frozen=True)
class Calibration:
    curves: Array
    """(2, knots): the log odds at each knot, for the rarest and the commonest words."""

    def probabilities(self, scores: Array, examples: Array) -> Array:
        """`examples` is how many photos taught each word."""
        # Complex values let one interpolation read both curves.
        both = np.interp(scores, KNOTS, self.curves[0] + 1j * (self.curves[1] - self.curves[0]))
        return np.asarray(expit(both.real + _mix(examples) * both.imag), np.float32)


def fit_calibration(scores: Array, truth: Array, examples: Array) -> Calibration:
    """From held-out (photos, words) scores and truth; `examples` broadcasts to that shape."""
    from scipy.optimize import minimize

    mix = np.broadcast_to(_mix(examples), scores.shape)
    # A word whose every example was held out says nothing of words that were taught.
    taught = mix > 0
    scores, truth, mix = scores[taught].clip(KNOTS[0], KNOTS[-1]), truth[taught], mix[taught]
    places = np.interp(scores, KNOTS, np.linspace(0, _SCORE_BINS, len(KNOTS))).astype(int)
    bins = places * _MIX_BINS + (mix * _MIX_BINS).astype(int)
    used = np.flatnonzero(sizes := np.bincount(bins))
    sizes, right = sizes[used], np.bincount(bins, truth)[used]
    scores, mix = (np.bincount(bins, values)[used] / sizes for values in (scores, mix))
    hats = np.column_stack([np.interp(scores, KNOTS, one) for one in np.eye(len(KNOTS))])
    design = np.hstack([hats * (1 - mix[:, None]), hats * mix[:, None]])
    bends = np.diff(np.eye(len(KNOTS)), axis=0)
    rigidity = _PULL * np.eye(len(KNOTS)) + _STIFFNESS * bends.T @ bends

    def cost(steps: Array) -> tuple[float, Array]:
        curves = steps.reshape(2, -1).cumsum(axis=1)
        odds, strays = design @ curves.ravel(), curves - _AT_FACE_VALUE
        strain = strays @ rigidity
        loss = sizes @ np.logaddexp(0, odds) - right @ odds + (strain * strays).sum() / 2
        slopes = (design.T @ (sizes * expit(odds) - right)).reshape(2, -1) + strain
        return loss, slopes[:, ::-1].cumsum(axis=1)[:, ::-1].ravel()

    start = np.tile(np.diff(_AT_FACE_VALUE, prepend=0), 2)
    rising = [(None, None), *[(0.01, None)] * (len(KNOTS) - 1)] * 2
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=rising)
    return Calibration(best.x.reshape(2, -1).cumsum(axis=1))


def choose_cutoff(probabilities: Array, truth: Array) -> float:
    """The one cut-off, for all words, with the best held-out F1 of those that are precise enough.

    Cut-offs tuned word by word give a higher F1, by flooding rare words with wrong photos.
    """

    def merit(cutoff: float) -> tuple[float, float]:
        given = probabilities >= cutoff
        precision = float(truth[given].mean()) if given.any() else 0.0
        return min(precision, MIN_PRECISION), word_f1(given, truth)

    return float(max(CUTOFFS, key=merit))


def word_f1(given: Array, truth: Array) -> float:
    """The harmonic mean of mean precision and mean recall, over the words that occur."""
    occurring = truth.any(axis=0)
    right = (given & truth).sum(axis=0)[occurring]
    precision = (right / given.sum(axis=0)[occurring].clip(1)).mean()
    recall = (right / truth.sum(axis=0)[occurring]).mean()
    return float(2 * precision * recall / max(precision + recall, 1e-12))


def _mix(examples: Array) -> Array:
    return np.asarray(examples / (examples + HALFWAY_EXAMPLES), np.float32)
