"""One training: a fit, and whichever refinements were asked for.

Each refinement looks at a fitted model, changes the words or the settings, and fits again.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns
from searchengine.errors import SearchEngineError
from searchengine.lexicon.annotations import Annotations, HeldOut
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.fitting import Fitted, fit
from searchengine.lexicon.model import Model
from searchengine.lexicon.refinements import clustering
from searchengine.lexicon.refinements.compounds import find_compounds
from searchengine.lexicon.refinements.credit import region_credit
from searchengine.lexicon.refinements.refusing import best_null_threshold, predictable_words
from searchengine.lexicon.refinements.settings import Refinements
from searchengine.lexicon.refinements.vocabulary import with_vocabulary
from searchengine.lexicon.settings import LexiconSettings
from searchengine.progress import Progress

_MAX_CELLS = 20_000_000
"""Refinements look at as many keyworded photos as have this many pairs of region and word."""


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: HeldOut | None
    clusters: dict[int, int] = field(default_factory=dict)
    """For each member of a cluster of words, the word whose column of the model stands for it."""
    findings: dict[str, Columns] = field(default_factory=dict)
    """Tables of what the refinements found."""


@dataclass(frozen=True)
class _Stage:
    """A fit on the vocabulary so far. It is made only if something asks for it."""

    examples: Examples
    settings: LexiconSettings
    refinements: Refinements
    progress: Progress
    clusters: dict[int, int] = field(default_factory=dict)
    codebook: Codebook | None = None

    def then(self, **changes: Any) -> "_Stage":
        """The next stage, with the same blobs."""
        return replace(self, codebook=self.fitted.model.codebook, **changes)

    @cached_property
    def fitted(self) -> Fitted:
        if self.refinements.strategy == "alignments":
            return fit(self.examples, self.settings, self.progress, self.codebook)
        return _fit_by_strategy(self)

    @cached_property
    def sample(self) -> tuple[Annotations, Array, csr_array]:
        """What the model says of keyworded photos; each region's photo; and their keywords."""
        examples, rows = self.examples, self.examples.taught
        cells = np.diff(examples.photos.region_starts)[rows].sum() * len(examples.word_ids)
        rows = rows[:: cells // _MAX_CELLS + 1]
        photos = examples.photos.take(rows)
        return self.fitted.model.annotate(photos), photos.region_photos, examples.keywords[rows]


def train(
    examples: Examples, settings: LexiconSettings, refinements: Refinements, progress: Progress
) -> Trained:
    if not len(examples.taught):
        fitted = fit(examples, settings, progress)
        return Trained(fitted.model, fitted.held_out)
    stage = _Stage(examples, settings, refinements, progress)
    for _ in range(refinements.cluster_rounds):
        stage = _cluster(stage, None)
    if refinements.cluster_count:
        stage = _cluster(stage, refinements.cluster_count)
    if refinements.choose_null_threshold:
        threshold = best_null_threshold(*stage.sample)
        stage = stage.then(settings=replace(settings, null_threshold=threshold))
    if refinements.retrain:
        stage = _reduce_vocabulary(stage)
    findings = {}
    if refinements.compounds:
        said, region_photos, keywords = stage.sample
        word_ids = stage.examples.word_ids
        findings["compounds"] = find_compounds(word_ids, keywords, region_photos, said.region_words)
    model = stage.fitted.model
    if refinements.choose_null_threshold:
        model = replace(model, chosen=model.chosen | {"null_threshold": model.null_threshold})
    return Trained(model, stage.fitted.held_out, stage.clusters, findings)


def _cluster(stage: _Stage, count: int | None) -> _Stage:
    """Into `count` words as in the thesis, or else for one round as in the ECCV paper."""
    said, region_photos, keywords = stage.sample
    blobs = stage.fitted.model.codebook.matrix(said.blobs, said.blob_weights)
    counts = (blobs.T @ region_credit(keywords, region_photos, said.region_words)).tocsr()
    word_ids = stage.examples.word_ids
    distance = clustering.euclidean if count else clustering.symmetrised_kl
    count = count or round(clustering.KEPT_EACH_ROUND * len(word_ids))
    standing_for = word_ids[clustering.cluster_words(counts, distance, count)]
    joined = dict(zip(word_ids.tolist(), standing_for.tolist(), strict=True))
    earlier = {member: joined[leader] for member, leader in stage.clusters.items()}
    examples = with_vocabulary(stage.examples, np.unique(standing_for), joined)
    return stage.then(examples=examples, clusters=joined | earlier)


def _reduce_vocabulary(stage: _Stage) -> _Stage:
    threshold = stage.settings.null_threshold
    kept = stage.examples.word_ids[predictable_words(stage.fitted.model.translation, threshold)]
    if not len(kept):
        raise SearchEngineError(
            f"No blob predicts a word with a probability over {threshold:g}, so --retrain would "
            "keep none; lower --null-threshold."
        )
    return stage.then(examples=with_vocabulary(stage.examples, kept, {}))


def _fit_by_strategy(stage: _Stage) -> Fitted:
    from searchengine.lexicon.refinements import labelled  # Few runs need its libraries.

    examples, strategy = stage.examples, stage.refinements.strategy
    settings = replace(stage.settings, null_word=True)
    learned_from = examples
    if strategy != "fixed":
        learned_from = replace(examples, named_regions=examples.named_regions[:0])
    if strategy == "k-means":
        settings = replace(settings, blobs=labelled.label_count(examples) + 1)
        return fit(learned_from, settings, stage.progress)
    codebook = labelled.label_codebook(examples, settings, classify=strategy == "nearest")
    fitted = fit(learned_from, settings, stage.progress, codebook)
    held_out = fitted.held_out and labelled.without_labelled(fitted.held_out, examples)
    return replace(fitted, held_out=held_out)
