"""Gives a training set its words' vectors, and the words that the text model proposes."""

from dataclasses import replace

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.proposals import count_proposals
from searchengine.lexicon.refinements.vocabulary import with_vocabulary
from searchengine.lexicon.text_model import BACKGROUND, TextModel
from searchengine.pipeline.word_list import listed_words
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot
from searchengine.store.work import Work
from searchengine.text.words import word_key
from searchengine.vision.text_vectors import word_vectors

ENOUGH_KEYWORDED = 30
MAX_CONTROLLED_TERMS = 3000
"""Reading these takes three minutes of one core, once. Any others are searched as descriptions."""
ANSWERS_TO_TAKE_OVER, MIN_OF_EACH = 20, 3


def with_text_model(
    data: TrainingSet, work: Work, draft: Snapshot, settings: Settings, progress: Progress
) -> tuple[TrainingSet, Columns]:
    """Also gives the table `proposed_words`."""
    spelled = draft.columns("SELECT word_id, word FROM internal.vocabulary ORDER BY word_id")

    def vectors(word_ids: Array) -> Array:
        words = spelled["word"][np.searchsorted(spelled["word_id"], word_ids)]
        return word_vectors(words.tolist(), settings.models, work.threads, progress)

    # A handful of photos that nearly all have keywords is small, not short of keywords.
    too_few = data.keyworded.sum() < min(ENOUGH_KEYWORDED, data.present.sum() / 5)
    keys = [word_key(word) for word in listed_words(work)] if too_few else []
    parameters = {"keys": keys, "terms": MAX_CONTROLLED_TERMS}
    candidates = draft.columns(sql("training/candidates"), parameters)["word_id"]
    background = word_vectors(BACKGROUND, settings.models, work.threads, progress)
    word_ids = np.union1d(data.word_ids, candidates)
    data = with_vocabulary(data, word_ids, {})
    examples = data.keywords.sum(axis=0)
    data = replace(data, word_vectors=(words := vectors(word_ids)), background_vectors=background)

    proposals = np.zeros(len(word_ids), int)
    if (is_candidate := np.isin(word_ids, candidates)).any():
        rows = np.intersect1d(draft.text_read, np.flatnonzero(data.present))
        proposals = count_proposals(TextModel.of(words, background, examples), data.pictures, rows)
    kept = (examples > 0) | (is_candidate & (proposals > 0))
    # A keyword that was learned from keyworded photos is measured on them, and is no proposal.
    measured = (data.keywords[np.flatnonzero(data.keyworded)].sum(axis=0) > 0) & ~too_few
    rejections = data.rejections.sum(axis=0)
    answered = examples + rejections >= ANSWERS_TO_TAKE_OVER
    table = {
        "word_id": word_ids,
        "proposals": proposals,
        "taken_over": answered & (np.minimum(examples, rejections) >= MIN_OF_EACH),
    }
    proposed = kept & ~measured & (too_few | (examples == 0))
    return with_vocabulary(data, word_ids[kept], {}), {k: v[proposed] for k, v in table.items()}
