"""What a model said of some photos, beside what people said: the input of every measure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.lexicon.annotations import Annotations
from searchengine.lexicon.model import Model
from searchengine.lexicon.refinements.vocabulary import DROPPED, merge_columns, word_columns


@dataclass(frozen=True)
class Vocabulary:
    """The collection's words, and the model's columns that stand for them.

    The two differ after words have been clustered or dropped. Measures of words cover all the
    collection's, so that a smaller vocabulary cannot flatter them; the papers' cover the columns.
    """

    word_ids: Array
    """(words,)"""
    examples: Array
    """(words,): the training photos that have each."""
    columns: Array
    """(words,): each word's column, or DROPPED."""
    column_word_ids: Array
    """(columns,)"""
    column_examples: Array
    """(columns,)"""
    cutoffs: Array
    """(columns,)"""
    calibrated: bool

    @classmethod
    def of(
        cls, word_ids: Array, keywords: csr_array, model: Model, clusters: Mapping[int, int]
    ) -> "Vocabulary":
        """`keywords` is (photos, words), those of the training photos."""
        columns = word_columns(word_ids, model.word_ids, clusters)
        return cls(
            word_ids=word_ids,
            examples=keywords.sum(axis=0),
            columns=columns,
            column_word_ids=model.word_ids,
            column_examples=merge_columns(keywords, columns, len(model.word_ids)).sum(axis=0),
            cutoffs=model.cutoffs,
            calibrated=model.calibrated,
        )

    def by_word(self, by_column: Array) -> Array:
        """Each word gets its column's value along the last axis, and a dropped word 0."""
        return np.where(self.columns != DROPPED, by_column[..., self.columns], 0)


@dataclass(frozen=True)
class Guess:
    """One way of predicting words. Each array is (photos, columns)."""

    scores: Array
    """Orders the photos for a word."""
    priorities: Array
    """Orders the words for a photo."""
    densities: Array
    """In proportion to p(word | photo)."""


@dataclass(frozen=True)
class Trial:
    vocabulary: Vocabulary
    truth: csr_array
    """(photos, words) bool: people's keywords."""
    annotations: Annotations
    region_photos: Array
    """(regions,): the row of each annotated region's photo."""
    cooccurrence_scores: Array
    """(photos, columns): p(word | photo) from the table that EM starts from."""

    def __len__(self) -> int:
        return len(self.annotations.scores)

    @cached_property
    def column_truth(self) -> Array:
        """(photos, columns) bool. A cluster is right where any of its words is."""
        columns, count = self.vocabulary.columns, len(self.vocabulary.column_word_ids)
        truth: Array = merge_columns(self.truth, columns, count).toarray()
        return truth

    @cached_property
    def support(self) -> Array:
        """(words,): the photos that have each as a keyword."""
        return np.bincount(self.keywords[1], minlength=len(self.vocabulary.word_ids))

    @cached_property
    def keywords(self) -> tuple[Array, Array]:
        """The photo and the word of each keyword, in order of words."""
        words, photos = self.truth.T.tocsr().nonzero()
        return photos, words

    @cached_property
    def matches(self) -> Array:
        """(photos, columns) bool: the words that pass their cut-off, which a search would find."""
        matches: Array = self.annotations.probabilities >= self.vocabulary.cutoffs
        return matches

    @property
    def model_guess(self) -> Guess:
        annotations = self.annotations
        densities = annotations.probabilities if self.vocabulary.calibrated else annotations.scores
        return Guess(annotations.scores, annotations.priorities, densities)

    @property
    def baselines(self) -> dict[str, Guess]:
        counts = self.vocabulary.column_examples.astype(np.float32)
        frequent = np.broadcast_to(counts, self.cooccurrence_scores.shape)
        together = self.cooccurrence_scores
        return {
            "frequent_words": Guess(frequent, frequent, frequent),
            "cooccurrence": Guess(together, together, together),
        }
