"""Ranks a snapshot's pictures for a description."""

import math
import re
from functools import lru_cache

import numpy as np

from searchengine.arrays import Array
from searchengine.lexicon import relevance
from searchengine.store.snapshot import Snapshot
from searchengine.store.text_vectors import PictureVectors
from searchengine.vision.text_vectors import description_vector

PARAGRAPH_WORDS = 25
"""No photo shows all that a paragraph says, so it gets the closest ones however far they are."""

_LEADERS = 50
"""The best-fitting pictures, among which is the one that is closest to the text."""


class Describer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._pictures = PictureVectors(snapshot)
        self.margins = lru_cache(8)(self._margins)

    def _margins(self, text: str) -> Array:
        """By how much each picture fits better than the last result must; NaN if it is gone."""
        vector = description_vector(text)
        fits = self._pictures.products(relevance.directions(vector, self._pictures.usual))
        kept = np.flatnonzero(~np.isnan(fits))
        known = fits[kept]
        if len(text.split()) >= PARAGRAPH_WORDS:
            return np.asarray(fits - relevance.thresholds(known, least=-math.inf))
        count = min(_LEADERS, len(kept))
        leaders = self._pictures.take(kept[np.argpartition(known, -count)[-count:]])
        threshold = relevance.thresholds(known)
        if not relevance.is_present(known, (leaders @ vector).max()) or _is_nonsense(text, known):
            threshold = max(threshold, known.max() + 1)
        return np.asarray(fits - threshold)


def _is_nonsense(text: str, fits: Array) -> bool:
    """SigLIP takes letters that mean nothing for a file's name, which half fits every photo."""
    if not 4 < np.mean(fits) < 8:
        return False
    from searchengine.text.wordlists import dictionary

    return not any(word in dictionary("en") for word in re.findall(r"\w+", text.lower()))
