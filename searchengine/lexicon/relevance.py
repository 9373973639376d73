"""How well a text fits a photo, and where fitting ends.

A *fit* is SigLIP's log odds for the pair, less those that the photo gives to any usual word. On
Corel-5k's training photos that raises mAP from 0.47 to 0.50. It is linear in the photo's vector.
The constants were chosen on the training photos of Corel-5k and Flickr8k.
"""

import math

import numpy as np

from searchengine.arrays import Array

LOGIT_SCALE, LOGIT_BIAS = math.exp(4.765), -12.93
"""SigLIP's own: they turn a cosine into log odds."""

CUTOFF = 0.5
"""The strength of a photo that fits just well enough."""

_MIN_FIT = 6.0
_SHARE_OF_BEST = 0.7
_PHOTOS_A_BEST = 5000
"""The best fit grows with a collection's size, so it is taken as the best of this many."""
_MIN_SHARE_OF_VERY_BEST = 0.6


def directions(text_vectors: Array, usual: Array) -> Array:
    """A photo's product with a text's direction is their fit."""
    return np.asarray(LOGIT_SCALE * (text_vectors - usual), np.float32)


def thresholds(fits: Array, least: float = _MIN_FIT) -> Array:
    """For each column of (photos, texts), the fit at which its results end."""
    place = len(fits) // _PHOTOS_A_BEST + 1
    best = np.partition(fits, -place, axis=0)[-place:]
    ends = np.maximum(_SHARE_OF_BEST * best[0], _MIN_SHARE_OF_VERY_BEST * best.max(axis=0))
    return np.asarray(np.minimum(ends, best.max(axis=0)).clip(least))


def is_present(fits: Array, best_cosines: Array) -> Array:
    """For each column of (photos, texts), whether a photo is closer than chance would bring one.

    The more photos there are, the closer that is. Grass and sky are in many photos and are the
    subject of none, so less is asked of a text that a twentieth of the photos fit.
    """
    by_chance = np.clip(-5 + 0.45 * math.log(len(fits) / 30), -5, -2)
    is_widespread = (fits >= 5.5).sum(axis=0) >= max(len(fits) / 20, 10)
    return np.asarray(LOGIT_SCALE * best_cosines + LOGIT_BIAS + 2.5 * is_widespread >= by_chance)


def strengths(margins: Array) -> Array:
    """From fits less their threshold, a number from 0 to 1. Only people's words reach 1."""
    return np.asarray(np.minimum(1 / (1 + np.exp(-margins.clip(-60))), 0.99), np.float32)
