"""Chooses, of many words that nobody has given, those that a collection shows."""

import numpy as np
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.text_model import TextModel

MAX_SAMPLED = 5000
_MIN_PROBABILITY = 0.6
_PHOTOS_FOR_A_SECOND_PROPOSAL = 100
"""From this size on, a word that suits just one photo is left to be searched as a description."""


def count_proposals(text: TextModel, pictures: Pictures, rows: Array) -> Array:
    """(words,): how many of a sample of the rows each word is proposed for; 0 if too few.

    It must be the best of all the words for the photo or for one of its regions. Every bear fits
    "panda" well enough, but "bear" always fits it better.
    """
    sample = rows[:: len(rows) // MAX_SAMPLED + 1]
    counts = np.zeros(len(text.words), int)
    for batch in pictures.batches(sample, len(text.words)):
        scores = text.scores(batch)
        leading = batch.by_photo(np.max, scores.region_margins[:, :-1]) == 0
        leading |= scores.photo_fits == scores.photo_fits.max(axis=1, keepdims=True)
        counts += (leading & (expit(scores.log_odds) >= _MIN_PROBABILITY)).sum(axis=0)
    least = 2 if len(sample) >= _PHOTOS_FOR_A_SECOND_PROPOSAL else 1
    return counts * (counts >= least)
