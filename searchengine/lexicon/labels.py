"""People's labels for a bounded sample of photos, weighed against what the text model expected.

It is worked out once, and each fit of a training takes its rows from it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.synonyms import find_synonyms, shared_keywords
from searchengine.lexicon.text_model import TextModel, presence_shifts

MAX_LABELLED = 50_000
MAX_UNLABELLED = 2000
"""Photos without labels whose regions, as the text model sees them, EM also learns from."""
FORGOTTEN = 0.25
"""The share of the words that are there which keyworders are taken to leave out."""
_MIN_EXPECTED = 0.01
_RECOGNIZED = 0.05
"""An example this likely to the text model is one that it half recognizes."""


@dataclass(frozen=True)
class Labels:
    """Each sparse array is (rows, words)."""

    rows: Array
    """Of the training set, rising."""
    targets: csr_array
    """From 0 to 1: the photo's keywords, and their likely synonyms."""
    expected: csr_array
    """The text model's probabilities; none without one."""
    trust: Array
    """(words,) from 0 to 1: how far the text model recognizes each word's examples."""
    presence: Array
    """(words,): `presence_shifts`."""

    @classmethod
    def of(cls, data: TrainingSet, text: TextModel | None, seed: int) -> "Labels":
        random, words = np.random.default_rng(seed), len(data.word_ids)
        rows = data.labelled[rare_words_first(data.keywords[data.labelled], MAX_LABELLED, random)]
        if text is None:
            keywords, nothing = data.keywords[rows].astype(np.float32), np.zeros(words, np.float32)
            return cls(rows, keywords, csr_array(keywords.shape), nothing, nothing)
        sample = np.sort(random.permutation(np.flatnonzero(data.present))[:MAX_UNLABELLED])
        rows = np.union1d(rows, sample)
        expected, sampled = [], []
        for batch in data.pictures.batches(rows, words):
            log_odds = text.scores(batch).log_odds
            sampled.append(log_odds[np.isin(batch.picture_ids, data.pictures.picture_ids[sample])])
            probabilities = expit(log_odds)
            expected.append(csr_array(probabilities * (probabilities > _MIN_EXPECTED)))
        keywords, expectations = data.keywords[rows], vstack(expected, "csr")
        recognized = csr_array(expectations.multiply(keywords))
        recognized.data /= recognized.data + _RECOGNIZED
        trust = ((recognized.sum(axis=0) + 1) / (keywords.sum(axis=0) + 1)).astype(np.float32)
        synonyms = find_synonyms(
            text.words, known(trust), keywords, data.pictures.photo_vectors[rows]
        )
        targets = shared_keywords(keywords, synonyms)
        targets = csr_array(targets - targets.multiply(data.rejections[rows]))
        return cls(rows, targets, expectations, trust, presence_shifts(np.vstack(sampled)))

    def places(self, rows: Array) -> Array:
        return np.searchsorted(self.rows, rows)

    def observed(self, data: TrainingSet, rows: Array) -> tuple[Array, Array, Array]:
        """(rows, words) each: the targets, what was expected, and how far each cell is known.

        A cell is fully known where somebody spoke of it, known but for forgetting where they
        would have, and otherwise not at all.
        """
        places = self.places(rows)
        targets, (probably, surely) = self.targets[places].toarray(), data.coverage(rows)
        certainty = np.where(surely, 1, np.maximum(targets, (1 - FORGOTTEN) * probably))
        return targets, self.expected[places].toarray(), certainty.astype(np.float32)


def known(trust: Array) -> Array:
    """From 0 to 1: whether a word means to the text model what it means in this collection.

    It misses some examples of any word, so half of them is enough.
    """
    return np.asarray(np.interp(trust, [0.15, 0.5], [0, 1]), np.float32)


def rare_words_first(keywords: csr_array, count: int, random: np.random.Generator) -> Array:
    """A sample of the rows, rising, in which every word keeps some photos."""
    rarities = keywords @ (1 / keywords.sum(axis=0).clip(1)) + 1 / max(keywords.shape[0], 1)
    return np.sort(np.argsort(-rarities / random.exponential(size=len(rarities)))[:count])
