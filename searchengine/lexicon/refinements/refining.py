"""A training, with whichever refinements were asked for.

Each refinement looks at a fitted model, changes the words or the settings, and fits again.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.errors import SearchEngineError
from searchengine.lexicon.annotations import Annotations
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.refinements import clustering
from searchengine.lexicon.refinements.compounds import find_compounds
from searchengine.lexicon.refinements.credit import region_credit
from searchengine.lexicon.refinements.refusing import best_null_threshold, predictable_words
from searchengine.lexicon.refinements.settings import Refinements
from searchengine.lexicon.refinements.vocabulary import with_vocabulary
from searchengine.lexicon.settings import LexiconSettings
from searchengine.lexicon.training import Trained, train
from searchengine.progress import Progress

_MAX_CELLS = 20_000_000
"""Refinements look at as many keyworded photos as have this many pairs of region and word."""


@dataclass(frozen=True)
class _Stage:
    """A fit on the vocabulary so far. It is made only if something asks for it."""

    data: TrainingSet
    settings: LexiconSettings
    refinements: Refinements
    progress: Progress
    clusters: dict[int, int] = field(default_factory=dict)
    codebook: Codebook | None = None

    def then(self, **changes: Any) -> "_Stage":
        """The next stage, with the same blobs."""
        return replace(self, codebook=self.trained.model.codebook, **changes)

    @cached_property
    def trained(self) -> Trained:
        if self.refinements.strategy == "alignments":
            return train(self.data, self.settings, self.progress, self.codebook)
        return _fit_by_strategy(self)

    @cached_property
    def sample(self) -> tuple[Annotations, Array, csr_array]:
        """What the model says of keyworded photos; each region's photo; and their keywords."""
        data, rows = self.data, self.data.with_words
        cells = np.diff(data.pictures.region_starts)[rows].sum() * len(data.word_ids)
        rows = rows[:: cells // _MAX_CELLS + 1]
        photos = data.pictures.take(rows)
        return self.trained.model.predict(photos), photos.region_photos, data.keywords[rows]


def train_refined(
    data: TrainingSet, settings: LexiconSettings, refinements: Refinements, progress: Progress
) -> Trained:
    if not len(data.with_words):
        return train(data, settings, progress)
    stage = _Stage(data, settings, refinements, progress)
    for _ in range(refinements.cluster_rounds):
        stage = _cluster(stage, None)
    if refinements.cluster_count:
        stage = _cluster(stage, refinements.cluster_count)
    if refinements.choose_null_threshold:
        threshold = best_null_threshold(*stage.sample)
        stage = stage.then(settings=replace(settings, null_threshold=threshold))
    if refinements.retrain:
        stage = _reduce_vocabulary(stage)
    tables = dict(stage.trained.tables)
    if refinements.compounds:
        annotations, region_photos, keywords = stage.sample
        word_ids = stage.data.word_ids
        tables["compounds"] = find_compounds(
            word_ids, keywords, region_photos, annotations.region_words
        )
    return replace(stage.trained, tables=tables, clusters=stage.clusters)


def _cluster(stage: _Stage, count: int | None) -> _Stage:
    """Into `count` words as in the thesis, or else for one round as in the ECCV paper."""
    annotations, region_photos, keywords = stage.sample
    blobs = stage.trained.model.codebook.matrix(annotations.blobs, annotations.blob_weights)
    counts = (blobs.T @ region_credit(keywords, region_photos, annotations.region_words)).tocsr()
    word_ids = stage.data.word_ids
    distance = clustering.euclidean if count else clustering.symmetrised_kl
    count = count or round(clustering.KEPT_EACH_ROUND * len(word_ids))
    standing_for = word_ids[clustering.cluster_words(counts, distance, count)]
    joined = dict(zip(word_ids.tolist(), standing_for.tolist(), strict=True))
    earlier = {member: joined[leader] for member, leader in stage.clusters.items()}
    data = with_vocabulary(stage.data, np.unique(standing_for), joined)
    return stage.then(data=data, clusters=joined | earlier)


def _reduce_vocabulary(stage: _Stage) -> _Stage:
    threshold = stage.settings.null_threshold
    kept = stage.data.word_ids[predictable_words(stage.trained.model.translation, threshold)]
    if not len(kept):
        raise SearchEngineError(
            f"No blob predicts a word with a probability over {threshold:g}, so --retrain would "
            "keep none; lower --null-threshold."
        )
    return stage.then(data=with_vocabulary(stage.data, kept, {}))


def _fit_by_strategy(stage: _Stage) -> Trained:
    from searchengine.lexicon.refinements import labelled  # Few runs need its libraries.

    data, strategy = stage.data, stage.refinements.strategy
    settings = replace(stage.settings, null_word=True)
    learned_from = data
    if strategy != "fixed":
        learned_from = replace(data, named_regions=data.named_regions[:0])
    if strategy == "k-means":
        settings = replace(settings, blobs=labelled.label_count(data) + 1)
        return train(learned_from, settings, stage.progress)
    codebook = labelled.label_codebook(data, settings, classify=strategy == "nearest")
    trained = train(learned_from, settings, stage.progress, codebook)
    held_out = trained.held_out and labelled.without_labelled(trained.held_out, data)
    return replace(trained, held_out=held_out)
