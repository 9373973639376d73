"""Gives a training set its words' vectors, and the words that the text model proposes."""

from dataclasses import replace

import numpy as np

from searchengine.arrays import Array, Columns
from searchengine.collection.tables.word_lists import everyday_words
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
from searchengine.text.traits import is_personal_trait
from searchengine.text.words import word_key
from searchengine.vision.packing import WIDTH
from searchengine.vision.text_vectors import word_vectors

ENOUGH_KEYWORDED = 30
MAX_CONTROLLED_TERMS = 2000
"""Reading these takes four minutes of one core, once. Any others are searched as descriptions."""
ANSWERS_TO_TAKE_OVER, MIN_OF_EACH = 20, 3


def with_text_model(
    data: TrainingSet, work: Work, draft: Snapshot, settings: Settings, progress: Progress
) -> tuple[TrainingSet, Columns]:
    """Also gives the table `proposed_words`."""
    spelled = draft.columns("SELECT word_id, word FROM internal.vocabulary ORDER BY word_id")

    def vectors(words: list[str], *, english: bool) -> Array:
        return word_vectors(words, settings.models, work.threads, progress, english=english)

    # A handful of photos that nearly all have keywords is small, not short of keywords.
    too_few = data.keyworded.sum() < min(ENOUGH_KEYWORDED, data.present.sum() / 5)
    keys = [word_key(word) for word in listed_words(work)] if too_few else []
    parameters = {"keys": keys, "terms": MAX_CONTROLLED_TERMS}
    listed = draft.rows(sql("training/candidates"), parameters)
    # A thesaurus was not written as a list of things to guess of strangers.
    fit = [row["word_id"] for row in listed if row["listed"] or not is_personal_trait(row["word"])]
    candidates = np.array(fit, data.word_ids.dtype)
    word_ids = np.union1d(data.word_ids, candidates)
    data = with_vocabulary(data, word_ids, {})
    examples = data.keywords.sum(axis=0)
    texts = spelled["word"][np.searchsorted(spelled["word_id"], word_ids)]
    # The built-in list is long, and knowing its language halves the time that it takes.
    built_in = np.isin(texts, everyday_words()) & (examples == 0)
    words, background = np.empty((len(texts), WIDTH), np.float32), vectors(BACKGROUND, english=True)
    for english in (True, False):
        words[built_in == english] = vectors(texts[built_in == english].tolist(), english=english)
    data = replace(data, word_vectors=words, background_vectors=background)

    proposals = np.zeros(len(word_ids), int)
    if (is_candidate := np.isin(word_ids, candidates)).any():
        rows = np.intersect1d(draft.text_read, np.flatnonzero(data.present), assume_unique=True)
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
