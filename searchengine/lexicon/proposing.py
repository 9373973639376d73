"""Proposes words for photos that have none, and lets people's answers take over from that."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from searchengine.arrays import Array
from searchengine.lexicon import relevance
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.refinements.vocabulary import with_vocabulary
from searchengine.lexicon.text_terms import TextTerms

MAX_A_PHOTO = 8
ANSWERS_TO_TAKE_OVER, MIN_OF_EACH = 20, 3
"""In simulated reviews of Corel-5k, matches said to be 84% sure after 20 were 80% right."""

_MAX_ANSWERS = 2000
_DIRECTION_SPREAD = 5.0
"""How far answers may turn a word's direction: the deviation of its prior, in log odds."""
_PHOTOS_FOR_A_SECOND_PROPOSAL = 100
"""From this size on, a word proposed for just one photo is left to free-text search."""
_CHANCES_TO_LEAD = 10
"""A word that is proposed for this many photos must be the best word of one."""
_BATCH = 1000


@dataclass(frozen=True)
class Proposals:
    examples: Examples
    """What EM learns from: the proposals, as people have corrected them."""
    terms: TextTerms
    taken_over: Array
    """(words,) bool: people have said enough of it to calibrate on."""


def propose(
    said: Examples, chosen: Array, words: Array, rows: Array, vectors: Array, usual: Array
) -> Proposals:
    """`said` has a column for each candidate, and `words` their vectors.

    `chosen` marks those that people use as keywords. `vectors` are those of the photos in `rows`.
    """
    directions = relevance.directions(words, usual)
    thresholds, present = _limits(directions, words, vectors)
    offsets, taken_over = -thresholds, np.zeros(len(words), bool)
    yes, no = said.keywords[rows].tocsc(), said.rejections[rows].tocsc()
    answered = np.diff(yes.indptr) + np.diff(no.indptr) > 0
    mean = vectors.mean(axis=0)
    for word in np.flatnonzero(answered):
        given, denied = (answers[:, [word]].toarray().ravel() for answers in (yes, no))
        denied = ~given & (denied | (said.keyworded[rows] & chosen[word]))
        asked = np.flatnonzero(given | denied)[:_MAX_ANSWERS]
        odds = vectors[asked] @ directions[word] + offsets[word]
        turn, shift = _learn(odds, vectors[asked] - mean, given[asked])
        directions[word] += turn
        offsets[word] += shift - turn @ mean
        fewer = min(given.sum(), denied.sum())
        taken_over[word] = len(asked) >= ANSWERS_TO_TAKE_OVER and fewer >= MIN_OF_EACH

    confirmed = np.diff(yes.indptr) > 0
    able = np.where(present | confirmed, offsets, -np.inf)
    proposed, leading = _best(vectors, directions, able, thresholds)
    # Every bear fits "panda" well enough, but "bear" always fits it better.
    stands_alone = leading | (proposed.sum(axis=0) < _CHANCES_TO_LEAD)
    places = csr_array(
        (np.ones(len(rows), bool), (rows, np.arange(len(rows)))), (len(said.photos), len(rows))
    )
    keywords = csr_array((places @ proposed > said.rejections) + said.keywords)
    least = 2 if len(rows) >= _PHOTOS_FOR_A_SECOND_PROPOSAL else 1
    is_sound = stands_alone & (keywords.sum(axis=0) >= least)
    kept = np.flatnonzero(is_sound | (said.keywords.sum(axis=0) > 0))
    # Proposals are no truth, so no photo counts as keyworded, and none is held out or measured.
    examples = replace(said, keywords=keywords, keyworded=np.zeros_like(said.keyworded))
    terms = TextTerms(
        trust=np.zeros(len(kept), np.float32),
        directions=directions[kept],
        offsets=offsets[kept],
        cutoffs=np.full(len(kept), relevance.CUTOFF, np.float32),
        proposing=True,
        thresholds=thresholds[kept],
    )
    return Proposals(with_vocabulary(examples, said.word_ids[kept], {}), terms, taken_over[kept])


def _limits(directions: Array, words: Array, vectors: Array) -> tuple[Array, Array]:
    """Each word's threshold, and whether the collection shows it at all."""
    ends, present = [], []
    for start in range(0, len(words), _BATCH):
        fits = vectors @ directions[start : start + _BATCH].T
        cosines = vectors @ words[start : start + _BATCH].T
        ends.append(relevance.thresholds(fits))
        present.append(relevance.is_present(fits, cosines.max(axis=0)))
    return np.concatenate(ends), np.concatenate(present)


def _learn(odds: Array, vectors: Array, answers: Array) -> tuple[Array, float]:
    """Logistic regression that starts from the text's own log odds: a direction and a shift."""
    design = np.column_stack([_DIRECTION_SPREAD * vectors, np.ones(len(odds))])

    def cost(weights: Array) -> tuple[float, Array]:
        moved = odds + design @ weights
        loss = np.logaddexp(0, moved).sum() - answers @ moved + weights @ weights / 2
        return loss, design.T @ (expit(moved) - answers) + weights

    best = minimize(cost, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    return _DIRECTION_SPREAD * best[:-1], float(best[-1])


def _best(
    vectors: Array, directions: Array, offsets: Array, thresholds: Array
) -> tuple[csr_array, Array]:
    """(photos, words): each photo's best of the words that pass. And the words that ever lead."""
    batches, leading = [], np.zeros(len(directions), bool)
    for start in range(0, len(vectors), _BATCH):
        odds = vectors[start : start + _BATCH] @ directions.T + offsets
        places = np.where(odds >= 0, -odds - thresholds, np.inf).argsort().argsort()
        batches.append(csr_array((odds >= 0) & (places < MAX_A_PHOTO)))
        leading |= ((odds >= 0) & (places == 0)).any(axis=0)
    return vstack(batches, "csr"), leading
