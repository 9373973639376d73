"""How likely a region is to show each word, or else the background.

EM weighs these likelihoods by the translation table as it learns, and so does naming.
"""

import numpy as np

from searchengine.arrays import Array

TEXT_SHARPNESS = 0.5
"""The text model is surer of a region than it is right."""
BACKGROUND_WEIGHT, UNAIDED_BACKGROUND_WEIGHT = 0.3, 0.6
"""The background's likelihood, beside that of a word which the photo surely has. Without the text
model, a blob is a word's only if more than this share of its photos have the word."""
SMOOTHING, RARE_SMOOTHING = 0.02, 0.3
"""Added to the table, so that the text model can name a region whose blobs never met the word.
The fewer examples a word has, the less the table knows of it."""
MIN_CONFIDENCE = 0.5


def region_likelihoods(support: Array, margins: Array | None, known: Array) -> Array:
    """(regions, words + 1), the last being the background.

    `support` is (regions, words): the chance that the region's photo has the word. `margins` are
    the text model's, and count as far as each word is `known` to it.
    """
    weight = UNAIDED_BACKGROUND_WEIGHT if margins is None else BACKGROUND_WEIGHT
    likelihoods = np.column_stack([support**2, np.full(len(support), weight, np.float32)])
    if margins is not None:
        likelihoods *= np.exp(margins * np.append(known, np.float32(1)) * TEXT_SHARPNESS)
    return likelihoods


def region_posteriors(table: Array, likelihoods: Array, rarity: Array) -> Array:
    """(regions, words), from the table's p(word | region). What a row lacks of 1 is background.

    `rarity` is (words,), from 0 to 1.
    """
    joint = (
        np.column_stack([table + RARE_SMOOTHING * rarity, (1 - table.sum(axis=1)).clip(0)])
        + SMOOTHING
    )
    joint *= likelihoods
    return np.asarray(joint[:, :-1] / joint.sum(axis=1, keepdims=True).clip(1e-30))
