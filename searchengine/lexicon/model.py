"""A trained model, and what it says of photos."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon import naming, storage
from searchengine.lexicon.annotations import UNNAMED, Annotations
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.fusion import HALFWAY_EXAMPLES, Fusion, word_kinds
from searchengine.lexicon.global_model import GlobalModel
from searchengine.lexicon.labels import known
from searchengine.lexicon.settings import WORDS_A_PHOTO
from searchengine.lexicon.text_model import TextModel, TextScores
from searchengine.metrics import best_words

MAX_PROBABILITY = 0.999
"""Only people's words reach 1."""
_MIN_WORTH_GIVING = 0.01
_FILE = "model.npz"


class WordScores(NamedTuple):
    """The first three are (photos, words), as in `Annotations`."""

    scores: Array
    probabilities: Array
    priorities: Array
    region_posteriors: Array
    """(regions, words): what a row lacks of 1 is the chance that it shows none of them."""
    region_scores: Array
    """(regions, words): orders a photo's regions for each word."""


@dataclass(frozen=True)
class WordStatistics:
    """What training found of each word. Each array is (words,)."""

    evidence: Array
    """Its examples, with those borrowed from synonyms."""
    trust: Array
    """From 0 to 1: how far the text model recognizes its examples."""
    log_usage: Array
    """How much more often people gave it than the text model expected."""
    presence: Array
    """Added to the text model's log odds while it has no examples."""

    @cached_property
    def kinds(self) -> Array:
        return word_kinds(self.evidence, self.trust)


@dataclass(frozen=True)
class Model:
    """With only its table, it is the papers' model. The other recipes add the parts after that."""

    word_ids: Array
    codebook: Codebook
    translation: csr_array
    """(blobs, words): p(word | blob). What a row lacks of 1 is the background's, or NULL's."""
    examples: Array
    """(words,): the training photos that have each."""
    cutoffs: Array
    null_threshold: float = 0.0
    annotation: str = "sum"

    fusion: Fusion | None = None
    statistics: WordStatistics | None = None
    global_model: GlobalModel | None = None
    text_model: TextModel | None = None
    calibrated: bool = False
    """The fusion was fitted on this collection's held-out photos."""
    rare_word_margin: float | None = None
    """For `priorities`; None ranks a photo's words by probability alone."""

    def predict(self, pictures: Pictures) -> Annotations:
        blobs, weights, table = self.translate(pictures)
        words = self._score(pictures, table)
        names, confidence = self._name(words.region_posteriors)
        if self.annotation == "best":
            named, scores = names != UNNAMED, np.zeros_like(words.scores)
            np.maximum.at(scores, (pictures.region_photos[named], names[named]), confidence[named])
            words = WordScores(scores, scores, scores, *words[3:])
        best = pictures.by_photo(np.argmax, words.region_scores) + 1
        return Annotations(
            *words[:3], best.astype(np.uint8), table, names, confidence, blobs, weights
        )

    def translate(self, pictures: Pictures) -> tuple[Array, Array, csr_array]:
        """Each region's blobs and their weights, and (regions, words): p(word | region)."""
        blobs, weights = self.codebook.assign(pictures.region_vectors)
        return blobs, weights, self.codebook.matrix(blobs, weights) @ self._single_translation

    def features(self, pictures: Pictures, table: csr_array) -> tuple[Array, TextScores | None]:
        """(photos, words, features), in the order of `fusion.FEATURES`."""
        assert self.statistics is not None
        words, statistics = len(self.word_ids), self.statistics
        by_table = photo_means(pictures.region_starts, table)
        # Ready-made blobs have no vector for the whole photo.
        outputs = self.global_model.predict(pictures) if self.global_model else by_table
        regression = outputs[:, :words]
        features: list[Array | float] = [1, regression, np.log1p(regression.clip(0) / 0.03)]
        features.append(np.log1p(by_table / 0.003))
        features.append(4 * pictures.by_photo(np.max, table.toarray()))
        text = self.text_model.scores(pictures) if self.text_model else None
        if text:
            log_odds = text.log_odds + statistics.presence * statistics.kinds[:, 0]
            residual = outputs[:, words:] if self.global_model else 0
            features += [log_odds, text.log_areas + 3, residual, statistics.log_usage]
        return np.stack(np.broadcast_arrays(*features), axis=-1, dtype=np.float32), text

    def _score(self, pictures: Pictures, table: csr_array) -> WordScores:
        if self.fusion is None or self.statistics is None:
            scores = photo_means(pictures.region_starts, table)
            probabilities, regions = scores.clip(0, 1), table.toarray()
            return WordScores(scores, probabilities, probabilities, regions, regions)
        statistics = self.statistics
        features, text = self.features(pictures, table)
        log_odds = self.fusion.log_odds(features, statistics.kinds)
        probabilities = np.minimum(expit(log_odds), MAX_PROBABILITY)
        # Of several spellings, the one that keyworders use most comes first.
        as_keywords = probabilities * ((self.examples + 1) / (statistics.evidence + 1))
        order = priorities(as_keywords.astype(np.float32), self.examples, self.rare_word_margin)

        own = self.global_model.own_targets(pictures) if self.global_model else probabilities
        support = np.maximum(probabilities, own[:, : len(self.word_ids)])[pictures.region_photos]
        by_text = known(statistics.trust)
        likelihoods = naming.region_likelihoods(support, text and text.region_margins, by_text)
        rarity = by_text * HALFWAY_EXAMPLES / (statistics.evidence + HALFWAY_EXAMPLES)
        posteriors = naming.region_posteriors(table.toarray(), likelihoods, text and rarity)
        return WordScores(log_odds, probabilities, order, posteriors, posteriors)

    def _name(self, posteriors: Array) -> tuple[Array, Array]:
        """Each region's best word, or UNNAMED, and that word's probability."""
        if not posteriors.shape[1]:
            return np.full(len(posteriors), UNNAMED), np.zeros(len(posteriors), np.float32)
        names, confidence = posteriors.argmax(axis=1), posteriors.max(axis=1)
        foreground = posteriors.sum(axis=1)
        if self.text_model:
            # A region that is half "Person" and half "People" is not in doubt.
            distinct, places = np.unique(names, return_inverse=True)
            pooled = (posteriors * self.text_model.alike(distinct)[places]).sum(axis=1)
            confidence = np.maximum(confidence, pooled)
            sure = confidence >= naming.MIN_CONFIDENCE
        elif self.fusion:
            sure = confidence >= naming.MIN_UNAIDED_CONFIDENCE
            sure &= foreground >= naming.MIN_FOREGROUND
        else:
            sure = confidence >= 1 - foreground
        sure &= confidence > self.null_threshold
        return np.where(sure, names, UNNAMED), confidence.clip(0, 1)

    def save(self, folder: Path) -> None:
        storage.save(self, folder / _FILE)

    @staticmethod
    def load(folder: Path) -> "Model":
        from searchengine.lexicon.format_1 import Format1Model

        arrays = storage.read(folder / _FILE)
        return storage.build(Format1Model if "model.weights" in arrays else Model, arrays)

    @cached_property
    def _single_translation(self) -> csr_array:
        return self.translation.astype(np.float32)


def priorities(probabilities: Array, examples: Array, margin: float | None) -> Array:
    """Puts first the five words with most expected gain; the five and the rest go by probability.

    Giving a word raises its recall by p / examples, and changes its precision by about as much,
    up or down as p is over or under a margin. So a fair chance of a rare word is worth more than
    a common word that is likelier.
    """
    if margin is None or probabilities.shape[1] <= WORDS_A_PHOTO:
        return probabilities
    gains = (probabilities - margin) / examples.clip(1).astype(np.float32)
    gains = np.where(probabilities > _MIN_WORTH_GIVING, gains, probabilities - 1)
    lifted: Array = probabilities + best_words(gains, WORDS_A_PHOTO)
    return lifted


def photo_means(region_starts: Array, by_region: csr_array) -> Array:
    """(photos, words): the mean of each photo's regions."""
    counts = np.diff(region_starts)
    shares = np.repeat(1 / counts.clip(1), counts).astype(np.float32)
    entries = shares, np.arange(len(shares)), region_starts
    averaging = csr_array(entries, shape=(len(counts), len(shares)))
    return np.asarray((averaging @ by_region).toarray(), np.float32)
