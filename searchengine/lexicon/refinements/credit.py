"""Which regions a trained table credits with the keywords of some photos."""

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array


def region_credit(keywords: csr_array, region_photos: Array, region_words: csr_array) -> csr_array:
    """(regions, words): the E step, each keyword shared among the regions of its photo."""
    credit = region_words.multiply(keywords[region_photos]).tocoo()
    credit.eliminate_zeros()
    keyword = region_photos[credit.row].astype(np.int64) * keywords.shape[1] + credit.col
    groups = np.unique(keyword, return_inverse=True)[1]
    credit.data = credit.data / np.bincount(groups, credit.data)[groups]
    return credit.tocsc()
