"""How likely a region is to show each word, or else the background.

EM weighs these likelihoods by the translation table as it learns, and so does naming.
"""

import numpy as np

from searchengine.arrays import Array

TEXT_SHARPNESS = 0.5
"""The text model is surer of a region than it is right."""
BACKGROUND_WEIGHT = 0.3
"""The background's likelihood, beside that of a word which the photo surely has."""
SMOOTHING, RARE_SMOOTHING = 0.02, 0.3
"""Added to the table, so that the text model can name a region whose blobs never met the word.
The fewer examples a word has, the less the table knows of it."""
MIN_CONFIDENCE = 0.5
MIN_FOREGROUND, MIN_UNAIDED_CONFIDENCE = 0.7, 0.3
"""Keywords alone seldom give a cow's flank wholly to "cow", since grass is always there too. So
without the text model it is enough that a region is surely no background, and one word leads."""


def region_likelihoods(support: Array, margins: Array | None, known: Array) -> Array:
    """(regions, words + 1), the last being the background.

    `support` is (regions, words): the chance that the region's photo has the word. `margins` are
    the text model's, and count as far as each word is `known` to it.
    """
    likelihoods = np.column_stack(
        [support**2, np.full(len(support), BACKGROUND_WEIGHT, np.float32)]
    )
    if margins is not None:
        likelihoods *= np.exp(margins * np.append(known, np.float32(1)) * TEXT_SHARPNESS)
    return likelihoods


def region_posteriors(table: Array, likelihoods: Array, rarity: Array | None) -> Array:
    """(regions, words), from the table's p(word | region). What a row lacks of 1 is background.

    `rarity` is (words,), from 0 to 1; None without the text model, when only the table can name.
    """
    words = table if rarity is None else table + SMOOTHING + RARE_SMOOTHING * rarity
    joint = np.column_stack([words, (1 - table.sum(axis=1)).clip(0) + SMOOTHING]) * likelihoods
    return np.asarray(joint[:, :-1] / joint.sum(axis=1, keepdims=True).clip(1e-30))
