"""Which regions and blobs a trained table credits with the keywords of some photos."""

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.lexicon.annotations import Annotations


def region_credit(keywords: csr_array, region_photos: Array, region_words: csr_array) -> csr_array:
    """(regions, words): the E step, each keyword shared among the regions of its photo."""
    credit = region_words.multiply(keywords[region_photos]).tocoo()
    credit.eliminate_zeros()
    keyword = region_photos[credit.row].astype(np.int64) * keywords.shape[1] + credit.col
    groups = np.unique(keyword, return_inverse=True)[1]
    credit.data = credit.data / np.bincount(groups, credit.data)[groups]
    return credit.tocsc()


def blob_matrix(said: Annotations, blobs: int) -> csr_array:
    """(regions, blobs): each region's weights. Blobs past the count are left out."""
    regions, places = np.nonzero(said.blobs < blobs)
    entries = said.blob_weights[regions, places], (regions, said.blobs[regions, places])
    return csr_array(entries, (len(said.blobs), blobs))
