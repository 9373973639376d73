"""Fits a model to the examples, and tries it on photos that it has not seen."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from searchengine import threads
from searchengine.arrays import Array
from searchengine.lexicon.annotations import HeldOut
from searchengine.lexicon.blobs import Codebook, fit_codebook
from searchengine.lexicon.calibration import UNCALIBRATED_CUTOFF
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.global_model import fit_wholes
from searchengine.lexicon.model import Evidence, Model, photo_means
from searchengine.lexicon.settings import LexiconSettings
from searchengine.lexicon.splits import Fold, split_photos
from searchengine.lexicon.translating import Translator, rows_to_one
from searchengine.lexicon.tuning import WEIGHTS, naming_merit, tune
from searchengine.progress import Progress

ITERATIONS = (4, 2, 8)
"""Those that are tried, the first being used where nothing can be held out. More overfit."""
PAPERS_CUTOFF = 0.1


@dataclass(frozen=True)
class Fitted:
    model: Model
    held_out: HeldOut | None


@dataclass(frozen=True)
class _Trial:
    """One fold's photos, as seen by a model that was taught without them."""

    seen: Evidence
    region_words: dict[int, csr_array]
    """After each number of iterations that is tried."""
    cooccurrence_scores: Array
    examples: Array
    """(photos, words): how many of each word that model was taught."""


def fit(
    examples: Examples,
    settings: LexiconSettings,
    progress: Progress,
    codebook: Codebook | None = None,
) -> Fitted:
    split = split_photos(examples, settings)
    progress.start("Learning", 2 + len(split.folds if split else []))
    learner = _Learner(examples, settings, codebook or fit_codebook(examples, settings))
    progress.advance()
    if split is None:
        return Fitted(learner.finish(learner.start(examples.known), learner.choices[0]), None)
    trials = []
    with _two_at_once() as pool:
        final = pool.submit(learner.start, examples.known)
        for trial in pool.map(learner.attempt, split.folds):
            trials.append(trial)
            progress.advance()

    rows = np.concatenate([fold.tested for fold in split.folds])
    truth = examples.keywords[rows].toarray()
    model, joined = final.result(), _join([trial.seen for trial in trials])
    options = {
        count: replace(joined, region_words=vstack([t.region_words[count] for t in trials], "csr"))
        for count in learner.choices
    }
    iterations = max(options, key=lambda count: naming_merit(model, options[count], truth))
    if settings.helped:
        taught = np.concatenate([trial.examples for trial in trials])
        model = tune(model, options[iterations], truth, taught)
    model = learner.finish(model, iterations)
    progress.advance()
    baseline = np.concatenate([trial.cooccurrence_scores for trial in trials])
    return Fitted(model, HeldOut(rows, model.judge(options[iterations]), baseline, split.method))


@contextmanager
def _two_at_once() -> Iterator[ThreadPoolExecutor]:
    """EM uses one core, so folds go two at a time and share the cores. More would cost memory."""
    cores = threads.threads_in_use()
    with threads.at_most(cores // 2), ThreadPoolExecutor(min(cores, 2)) as pool:
        yield pool


class _Learner:
    def __init__(self, examples: Examples, settings: LexiconSettings, codebook: Codebook) -> None:
        self._examples, self._settings, self._codebook = examples, settings, codebook
        self._translator = Translator(examples, settings, codebook)
        self.choices = ITERATIONS if settings.iterations is None else (settings.iterations,)

    def start(self, rows: Array, *, final: bool = True) -> Model:
        """A model of these photos that has its whole-photo part, and as yet an empty table."""
        examples, settings, words = self._examples, self._settings, len(self._examples.word_ids)
        cutoff = UNCALIBRATED_CUTOFF if settings.helped else PAPERS_CUTOFF
        wholes = None
        if settings.helped and not settings.given_blobs and examples.keyworded[rows].any():
            wholes = fit_wholes(examples, rows, settings.seed, final=final)
        return Model(
            word_ids=examples.word_ids,
            codebook=self._codebook,
            translation=csr_array((self._codebook.size, words)),
            examples=examples.keywords[rows].sum(axis=0),
            cutoffs=np.full(words, cutoff, np.float32),
            weights=WEIGHTS[0] if wholes else np.array([1.0, 0, 0]),
            wholes=wholes,
            null_threshold=settings.null_threshold,
            annotation=settings.annotation,
        )

    def attempt(self, fold: Fold) -> _Trial:
        rows = np.setdiff1d(self._examples.known, fold.withheld)
        model = self.start(rows, final=False)
        table = self._translator.learn(rows, max(self.choices), self.choices)
        seen = model.observe(self._examples.photos.take(fold.tested))
        blobs = self._codebook.matrix(seen.blobs, seen.blob_weights)
        together = rows_to_one(table.cooccurrence)[:, : len(model.word_ids)]
        return _Trial(
            seen=seen,
            region_words={
                count: blobs @ self._translator.translation(counts).astype(np.float32)
                for count, counts in table.earlier_counts.items()
            },
            cooccurrence_scores=photo_means(seen.region_starts, blobs @ together),
            examples=np.broadcast_to(model.examples.astype(np.float32), seen.regression.shape),
        )

    def finish(self, model: Model, iterations: int) -> Model:
        """Gives the model its table, from all the taught photos."""
        table = self._translator.learn(self._examples.taught, iterations)
        translation = self._translator.translation(table.counts)
        chosen: dict[str, object] = {"blobs": self._codebook.size, "iterations": iterations}
        if model.wholes:
            parts = ("table", "regression", "neighbours")
            chosen["weights"] = dict(zip(parts, model.weights.round(2).tolist(), strict=True))
            chosen |= {"hurdle": model.hurdle, "cutoff": round(float(model.cutoffs[0]), 2)}
        learned = self._translator.tables(table, translation)
        return replace(model, translation=translation, chosen=chosen, learned=learned)


def _join(parts: list[Evidence]) -> Evidence:
    counts = np.concatenate([np.diff(part.region_starts) for part in parts])
    dense = ("blobs", "blob_weights", "regression", "neighbours", "keywords")
    return Evidence(
        region_starts=np.r_[0, counts.cumsum()],
        region_words=vstack([part.region_words for part in parts], "csr"),
        **{name: np.concatenate([getattr(part, name) for part in parts]) for name in dense},
    )
