"""The thesis's three measures of a photo's annotation (3.4.2), averaged over photos."""

import numpy as np

from searchengine.arrays import Array
from searchengine.metrics import best_words, share


def photo_measures(densities: Array, truth: Array, word_counts: Array) -> dict[str, float | None]:
    """Each photo is given as many words as it has keywords; one with none is left out.

    `densities` and `truth` are (photos, words); `word_counts` are those of the training photos.
    """
    keywords = truth.sum(axis=1)
    scored = keywords > 0
    if not scored.any():
        return dict.fromkeys(["kl_divergence", "normalized_score", "prediction_rate"])
    right = (best_words(densities, keywords) & truth).sum(axis=1)
    rate = share(right, keywords)
    penalty = share(keywords - right, truth.shape[1] - keywords)
    return {
        "kl_divergence": float(_kl_divergences(densities, truth, word_counts)[scored].mean()),
        "normalized_score": float((rate - penalty)[scored].mean()),
        "prediction_rate": float(rate[scored].mean()),
    }


def _kl_divergences(densities: Array, truth: Array, word_counts: Array) -> Array:
    """(photos,): in bits, from an even spread over a photo's keywords to the prediction.

    As in the thesis, every word's probability is first raised by that of the rarest word in
    training, so that one word with none cannot make the divergence infinite.
    """
    seen = word_counts[word_counts > 0] if word_counts.any() else np.ones(len(word_counts))
    floor = seen.min() / seen.sum()
    photos, words = truth.nonzero()
    totals = densities.sum(axis=1, dtype=np.float64)[photos]
    raised = share(densities[photos, words], totals) + floor
    predicted = raised / ((totals > 0) + floor * truth.shape[1])
    target = 1 / truth.sum(axis=1)[photos]
    return np.bincount(photos, target * np.log2(target / predicted), minlength=len(truth))
