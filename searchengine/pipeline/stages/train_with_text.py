"""A training where there is a text model: it proposes words, or helps those that people gave."""

from dataclasses import replace

import numpy as np

from searchengine.arrays import Array
from searchengine.lexicon import relevance
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.proposing import propose
from searchengine.lexicon.refinements.settings import Refinements
from searchengine.lexicon.refinements.vocabulary import with_vocabulary
from searchengine.lexicon.text_fusion import weigh
from searchengine.lexicon.text_terms import JoinedModel
from searchengine.lexicon.training import Trained, train
from searchengine.pipeline.word_list import listed_words
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.snapshot import Snapshot
from searchengine.store.text_vectors import PictureVectors
from searchengine.store.work import Work
from searchengine.text.words import word_key
from searchengine.vision.text_vectors import word_vectors

MAX_SAMPLED = 20_000


class TextTeacher:
    def __init__(self, work: Work, draft: Snapshot, settings: Settings, progress: Progress):
        self._work, self._draft, self._settings, self._progress = work, draft, settings, progress
        self._pictures = PictureVectors(draft)
        read = self._pictures.read
        self._sample = np.sort(np.random.default_rng(0).permutation(read)[:MAX_SAMPLED])

    def train(self, examples: Examples) -> Trained:
        if is_too_few(examples.keyworded.sum(), examples.present.sum()):
            return self._on_proposals(examples)
        # A proposed word that was only ever rejected is not one of people's words.
        given = with_vocabulary(examples, examples.word_ids[examples.keywords.sum(axis=0) > 0], {})
        settings = self._settings
        trained = train(given, settings.lexicon, settings.refinements, self._progress)
        return self._helped(given, trained)

    def _on_proposals(self, examples: Examples) -> Trained:
        said = with_vocabulary(examples, np.union1d(examples.word_ids, self._candidates()), {})
        answered = np.diff(said.keywords.indptr) + np.diff(said.rejections.indptr) > 0
        rows = np.union1d(self._sample, np.flatnonzero(answered))
        stated = self._draft.columns("SELECT DISTINCT word_id FROM catalog.stated_keywords")
        proposals = propose(
            said,
            np.isin(said.word_ids, stated["word_id"]),
            self._vectors(said.word_ids),
            rows,
            self._pictures.take(rows),
            self._pictures.usual,
        )
        taught = proposals.examples
        # Clustering words or dropping them would need truth to judge by.
        trained = train(taught, self._settings.lexicon, Refinements(), self._progress)
        table = {
            "word_id": taught.word_ids,
            "proposals": taught.keywords.sum(axis=0),
            "taken_over": proposals.taken_over,
        }
        model = JoinedModel.of(trained.model, proposals.terms, self._pictures.take)
        return Trained(model, None, findings={"proposed_words": table})

    def _helped(self, examples: Examples, trained: Trained) -> Trained:
        lexicon, held_out = trained.model, trained.held_out
        if held_out is None or trained.clusters or not lexicon.calibrated:
            return trained
        directions = relevance.directions(self._vectors(lexicon.word_ids), self._pictures.usual)
        sample = self._pictures.take(self._sample[:: len(self._sample) // 5000 + 1])
        columns = np.searchsorted(examples.word_ids, lexicon.word_ids)
        vectors = self._pictures.take(held_out.rows)
        terms, weights = weigh(
            held_out.annotations.probabilities,
            examples.keywords[held_out.rows][:, columns].toarray(),
            vectors,
            directions,
            relevance.thresholds(sample @ directions.T),
            lexicon.examples,
        )
        chosen = {"text_weights": weights, "cutoff": round(float(terms.cutoffs[0]), 2)}
        lexicon = replace(lexicon, chosen=lexicon.chosen | chosen)
        model = JoinedModel.of(lexicon, terms, self._pictures.take)
        joined = model.join(held_out.annotations, vectors)
        return replace(trained, model=model, held_out=replace(held_out, annotations=joined))

    def _candidates(self) -> Array:
        """The ids of the list's words, but for those that people keep from being predicted."""
        keys = [word_key(word) for word in listed_words(self._work)]
        query = "SELECT word_id FROM internal.vocabulary WHERE wanted AND key IN (SELECT unnest(?))"
        return self._draft.columns(query, [keys])["word_id"]

    def _vectors(self, word_ids: Array) -> Array:
        listed = self._draft.rows("SELECT word_id, word FROM internal.vocabulary")
        spelled = {row["word_id"]: row["word"] for row in listed}
        words = [spelled[word_id] for word_id in word_ids.tolist()]
        return word_vectors(words, self._settings.models, self._work.threads, self._progress)


ENOUGH_KEYWORDED = 30


def is_too_few(keyworded: int, photos: int) -> bool:
    """A handful of photos that nearly all have keywords is small, not short of keywords."""
    return bool(keyworded < min(ENOUGH_KEYWORDED, photos / 5))
