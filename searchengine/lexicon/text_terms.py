"""A lexicon joined with the text model. Regions are still named by the translation table."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logit

from searchengine.arrays import Array
from searchengine.lexicon import storage
from searchengine.lexicon.annotations import Annotations
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.model import Model, priorities
from searchengine.lexicon.relevance import strengths
from searchengine.store.text_vectors import PictureVectors

if TYPE_CHECKING:
    from searchengine.store.snapshot import Snapshot

_FILE = "text_terms.npz"
_SUREST = 1e-6


@dataclass(frozen=True)
class TextTerms:
    """A word's log odds: `trust` times the lexicon's, plus a linear function of SigLIP's vector."""

    trust: Array
    """(words,)"""
    directions: Array
    """(words, dimensions)"""
    offsets: Array
    """(words,)"""
    cutoffs: Array
    """(words,)"""
    proposing: bool
    """The lexicon learned from the text model's proposals, and so has nothing to add to them."""
    thresholds: Array
    """(words,): added to the log odds, they give back the fit, which orders a photo's words."""

    def log_odds(self, probabilities: Array, vectors: Array) -> Array:
        """(photos, words), from the lexicon's probabilities and SigLIP's vectors."""
        odds = vectors @ self.directions.T + self.offsets
        return np.asarray(odds + self.trust * log_odds_of(probabilities), np.float32)


@dataclass(frozen=True, kw_only=True)
class JoinedModel(Model):
    terms: TextTerms = field(metadata=storage.UNSAVED)
    vectors_of: Callable[[Array], Array] = field(metadata=storage.UNSAVED)
    """SigLIP's vectors, from pictures' ids."""

    @classmethod
    def of(
        cls, lexicon: Model, terms: TextTerms, vectors_of: Callable[[Array], Array]
    ) -> "JoinedModel":
        own = {each.name: getattr(lexicon, each.name) for each in fields(Model)}
        own["cutoffs"] = terms.cutoffs
        return cls(**own, terms=terms, vectors_of=vectors_of)

    @property
    def sees_whole_photos(self) -> bool:
        return True

    def annotate(self, photos: Pictures) -> Annotations:
        seen = self.observe(photos)
        said = self.join(self.judge(seen), self.vectors_of(photos.picture_ids))
        names, sureness = self.name_regions(seen, said.probabilities)
        return replace(said, region_names=names, region_name_probabilities=sureness)

    def join(self, said: Annotations, vectors: Array) -> Annotations:
        odds = self.terms.log_odds(said.probabilities, vectors)
        probabilities = strengths(odds)
        if self.terms.proposing:
            order = odds + self.terms.thresholds
        else:
            order = priorities(probabilities, self.examples, self.hurdle)
        return replace(said, scores=odds, probabilities=probabilities, priorities=order)

    def save(self, folder: Path) -> None:
        super().save(folder)
        storage.save(self.terms, folder / _FILE)


def log_odds_of(probabilities: Array) -> Array:
    return np.asarray(logit(probabilities.clip(_SUREST, 1 - _SUREST)))


def with_text_model(lexicon: Model, snapshot: "Snapshot") -> Model:
    """The snapshot's model, joined with the text model if it was trained so."""
    path = snapshot.part(snapshot.manifest.lexicon) / _FILE
    if not path.exists():
        return lexicon
    return JoinedModel.of(lexicon, storage.load(TextTerms, path), PictureVectors(snapshot).take)


def seeing_file(model: Model, path: bytes, orientation: int, model_folder: Path | None) -> Model:
    """The model for one photo from outside the index, which SigLIP has yet to read."""
    if not isinstance(model, JoinedModel):
        return model
    from searchengine.pipeline.stages.embed import encode_file

    vectors = encode_file(path, orientation, model_folder)[None]
    return replace(model, vectors_of=lambda _: vectors)
