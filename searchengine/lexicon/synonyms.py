"""Finds the words that are probably one word, so that they share their examples.

Text alone cannot tell: truck and lorry are no closer than bicycle and motorcycle, and "Plot 7" is
closer still to "Plot 8". But two names for one thing are not given to the same photo, and their
photos cannot be told apart.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon.text_model import cosines

SYNONYM_FROM, SYNONYM_SOFTNESS = 0.68, 0.04
"""Without other evidence, two words with this cosine are as likely to be one word as not."""
MIN_SHARING = 0.05
_MAX_CANDIDATES = 8
_MAX_COMPARED = 30
"""Photos of each word."""
_SEPARATION = 0.6
"""Of different things' photos, the share whose nearest neighbour is of their word for a reason."""
_LOG_ODDS_A_SHARED_PHOTO = -2.0


def synonym_log_odds(first: Array, second: Array) -> Array:
    """(first, second): that two texts are one word, from their directions alone."""
    return (cosines(first, second) - SYNONYM_FROM) / SYNONYM_SOFTNESS


def find_synonyms(words: Array, trust: Array, keywords: csr_array, photos: Array) -> csr_array:
    """(words, words): the chance that two different words are one.

    `words` are directions, and `trust` how far the text model knows each. `keywords` is
    (photos, words), and `photos` their vectors.
    """
    by_word = keywords.tocsc()
    examples = np.split(by_word.indices, by_word.indptr[1:-1])
    pairs, chances = [], []
    for start in range(0, len(words), 1000):
        for word, odds in enumerate(synonym_log_odds(words[start : start + 1000], words), start):
            close = np.flatnonzero(expit(odds[:word]) > MIN_SHARING)
            for other in close[np.argsort(-odds[close])[:_MAX_CANDIDATES]]:
                evidence = _evidence(examples[word], examples[other], photos)
                chance = expit(odds[other] + evidence) * min(trust[word], trust[other])
                if chance > MIN_SHARING:
                    pairs += [(word, other), (other, word)]
                    chances += [chance, chance]
    rows, columns = np.array(pairs, int).reshape(-1, 2).T
    return csr_array((chances, (rows, columns)), (len(words), len(words)), np.float32)


def shared_keywords(keywords: csr_array, synonyms: csr_array) -> csr_array:
    """(photos, words) from 0 to 1: each photo's keywords, and their likely synonyms."""
    own = keywords.astype(np.float32)
    shared = csr_array(own + own @ synonyms)
    shared.data = shared.data.clip(0, 1)
    return shared


def _evidence(first: Array, second: Array, photos: Array) -> float:
    """The log of how much likelier two words' photos are if the words are one."""
    if not (len(first) and len(second)):
        return 0.0
    both = np.intersect1d(first, second)
    first, second = (np.setdiff1d(each, both) for each in (first, second))
    first, second = (each[:: len(each) // _MAX_COMPARED + 1] for each in (first, second))
    sides = np.arange(len(first) + len(second)) < len(first)
    evidence = _LOG_ODDS_A_SHARED_PHOTO * len(both)
    if min(len(first), len(second)) == 0:
        return evidence
    vectors = photos[np.r_[first, second]]
    nearest = (cosines(vectors, vectors) - 3 * np.eye(len(sides))).argmax(axis=1)
    own_side = np.where(sides, len(first), len(second)) - 1
    by_chance = own_side / (len(sides) - 1)
    if_distinct = np.where(
        sides[nearest] == sides,
        1 - _SEPARATION + _SEPARATION / by_chance.clip(1e-9),
        np.where(own_side > 0, 1 - _SEPARATION, 1),
    )
    # Nearest neighbours come in pairs, so they are worth about half their number.
    return evidence - float(np.log(if_distinct).sum()) / 2
