"""Weighs the text model against the lexicon, on the keyworded photos that training held out."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon.calibration import HALFWAY_EXAMPLES, choose_cutoff
from searchengine.lexicon.relevance import strengths
from searchengine.lexicon.text_terms import TextTerms, log_odds_of

_MAX_EASY_CELLS = 100_000
"""Nearly all pairs of photo and word are plainly absent; a weighted sample stands for them."""

# For the lexicon's log odds, the text model's margin, its mean margin for the word, and 1.
_UNHELPED = np.array([1.0, 0, 0, 0])
_BOUNDS = [(0.05, None), (0, None), (None, None), (None, None)]


def weigh(
    probabilities: Array,
    truth: Array,
    vectors: Array,
    directions: Array,
    thresholds: Array,
    examples: Array,
) -> tuple[TextTerms, dict[str, float]]:
    """From (photos, words) held-out probabilities and truth, and those photos' vectors.

    One logistic regression is for the rarest words and one for the commonest, and each word lies
    between them by its `examples`. Also returns the text model's weight at both ends.
    """
    margins = vectors @ directions.T - thresholds
    usual, common = margins.mean(axis=0), examples / (examples + HALFWAY_EXAMPLES)
    hard = truth | (probabilities > 0.05) | (margins > 0)
    share = min(1, _MAX_EASY_CELLS / max(int((~hard).sum()), 1))
    cells = np.nonzero(hard | (np.random.default_rng(0).random(hard.shape, np.float32) < share))
    words, sizes, right = cells[1], np.where(hard[cells], 1, 1 / share), truth[cells]
    parts = [log_odds_of(probabilities[cells]), margins[cells], usual[words], np.ones(len(words))]
    design = np.column_stack([p * side[words] for side in (1 - common, common) for p in parts])
    start = np.tile(_UNHELPED, 2)

    def cost(weights: Array) -> tuple[float, Array]:
        odds, strays = design @ weights, weights - start
        loss = sizes @ np.logaddexp(0, odds) - right @ odds + strays @ strays
        return loss, design.T @ (sizes * expit(odds) - right) + 2 * strays

    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=_BOUNDS * 2).x
    rarest, commonest = best.reshape(2, -1)
    trust, text, by_usual, shift = np.outer(rarest, 1 - common) + np.outer(commonest, common)
    shift += by_usual * usual
    joined = strengths(trust * log_odds_of(probabilities) + text * margins + shift)
    terms = TextTerms(
        trust=trust.astype(np.float32),
        directions=(directions * text[:, None]).astype(np.float32),
        offsets=(shift - text * thresholds).astype(np.float32),
        cutoffs=np.full(len(examples), choose_cutoff(joined, truth), np.float32),
        proposing=False,
        thresholds=thresholds,
    )
    return terms, {"rarest": round(rarest[1], 2), "commonest": round(commonest[1], 2)}
