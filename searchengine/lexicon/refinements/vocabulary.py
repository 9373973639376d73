"""Smaller vocabularies: words that are dropped, and words that share a column."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.lexicon.examples import TrainingSet

DROPPED = -1


def word_columns(word_ids: Array, column_word_ids: Array, clusters: Mapping[int, int]) -> Array:
    """(words,): the column that stands for each word, or DROPPED."""
    column_of = {word_id: column for column, word_id in enumerate(column_word_ids.tolist())}
    standing_for = (clusters.get(word_id, word_id) for word_id in word_ids.tolist())
    return np.array([column_of.get(word_id, DROPPED) for word_id in standing_for], np.intp)


def merge_columns(matrix: csr_array, columns: Array, count: int) -> csr_array:
    """(rows, count) bool: whether a row has any of the words that share each column."""
    kept = np.flatnonzero(columns != DROPPED)
    members = csr_array((np.ones(len(kept), bool), (kept, columns[kept])), (len(columns), count))
    return matrix.astype(bool) @ members


def with_vocabulary(
    data: TrainingSet, column_word_ids: Array, clusters: Mapping[int, int]
) -> TrainingSet:
    """The same examples in only these words, each standing for its cluster too."""
    columns = word_columns(data.word_ids, column_word_ids, clusters)
    keywords = merge_columns(data.keywords, columns, len(column_word_ids))
    rejections = merge_columns(data.rejections, columns, len(column_word_ids))
    regions, words = data.named_regions.T
    named = np.column_stack([regions, columns[words]])
    vectors = data.word_vectors
    return replace(
        data,
        word_ids=column_word_ids,
        keywords=keywords,
        word_vectors=None
        if vectors is None
        else vectors[np.searchsorted(data.word_ids, column_word_ids)],
        # A photo that is no mare but has a foal has the cluster.
        rejections=rejections > keywords,
        named_regions=np.unique(named[named[:, 1] != DROPPED], axis=0),
    )
