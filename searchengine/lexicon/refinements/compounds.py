"""Finds pairs of words that name one thing, such as polar and bear.

Both papers leave this as future work. Keywords alone cannot tell polar and bear from polar and
snow, so a pair must also be credited to the same regions.
"""

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns
from searchengine.lexicon.refinements.credit import region_credit

MIN_PHOTOS = 5
MIN_RELIABILITY = 0.8
"""The share of the modifier's photos that must have the head."""
MIN_SAME_REGIONS = 0.5
"""The share of the two words' credit that must go to the same regions."""


def find_compounds(
    word_ids: Array, keywords: csr_array, region_photos: Array, region_words: csr_array
) -> Columns:
    """A row for each modifier, with its best head: the strongest pairs first.

    `keywords` is (photos, words) and `region_words` is (regions, words), p(word | region).
    """
    having = keywords.astype(np.int32)
    uses, pairs = having.sum(axis=0), (having.T @ having).tocoo()
    modifiers, heads, photos = pairs.row, pairs.col, pairs.data
    # Of two words that only occur together, one is taken as the head.
    commoner = (uses[heads] > uses[modifiers]) | (uses[heads] == uses[modifiers]) & (
        heads < modifiers
    )
    reliable = commoner & (photos >= np.maximum(MIN_RELIABILITY * uses[modifiers], MIN_PHOTOS))
    modifiers, heads, photos = modifiers[reliable], heads[reliable], photos[reliable]

    credit = region_credit(keywords, region_photos, region_words)
    same = credit[:, modifiers].minimum(credit[:, heads]).sum(axis=0) / photos
    order = np.argsort(-same, kind="stable")[: np.count_nonzero(same >= MIN_SAME_REGIONS)]
    best = order[np.sort(np.unique(modifiers[order], return_index=True)[1])]
    return {
        "modifier_id": word_ids[modifiers[best]],
        "head_id": word_ids[heads[best]],
        "photos": photos[best],
        "reliability": photos[best] / uses[modifiers[best]],
        "same_regions": same[best],
    }
