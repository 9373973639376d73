"""Fits a model to the examples, and tries it on photos that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from searchengine.arrays import Array, Columns, places_in_groups, unit
from searchengine.lexicon.annotations import HeldOut
from searchengine.lexicon.blobs import Codebook, fit_codebook
from searchengine.lexicon.em import Bitext, Table, fit_table
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.model import Model, kernel, photo_means
from searchengine.lexicon.settings import MOST_BLOBS, LexiconSettings
from searchengine.progress import Progress

MOST_LANDMARKS = 4000
MOST_SAMPLED = 8000
FEWEST_TO_HOLD_OUT = 20
MOST_HELD_OUT = 2000
CUTOFF = 0.3


@dataclass(frozen=True)
class Fitted:
    model: Model
    held_out: HeldOut | None


def fit(
    examples: Examples,
    settings: LexiconSettings,
    progress: Progress,
    codebook: Codebook | None = None,
) -> Fitted:
    progress.start("Learning")
    random, photos = np.random.default_rng(settings.seed), examples.photos
    taught = np.flatnonzero(examples.present & (np.diff(examples.keywords.indptr) > 0))
    if codebook is None:
        seen = taught if len(taught) and not settings.helped else np.flatnonzero(examples.present)
        sample = seen if settings.given_blobs else np.sort(random.permutation(seen)[:MOST_SAMPLED])
        vectors = photos.region_vectors[photos.regions_of(sample)]
        count = settings.blobs or min(max(len(vectors) // 16, 8), MOST_BLOBS)
        codebook = fit_codebook(vectors, count, settings)

    model = _fit_rows(examples, taught, settings, codebook)
    whole = taught[examples.keyworded[taught]]
    if len(whole) < FEWEST_TO_HOLD_OUT:
        return Fitted(model, None)
    rows = np.sort(random.permutation(whole)[: min(len(whole) // 5, MOST_HELD_OUT)])
    trial = _fit_rows(examples, np.setdiff1d(taught, rows), settings, codebook)
    held = photos.take(rows)
    said = trial.annotate(held)
    if settings.helped:
        truth = examples.keywords[rows].toarray()
        if truth.any() and not truth.all():
            model = replace(model, calibration=_calibration(said.scores, model.priors, truth))
        said = replace(said, probabilities=model.probabilities(said.scores))
    start = _fit_rows(
        examples,
        np.setdiff1d(taught, rows),
        replace(settings, iterations=0, start="cooccurrence", helped=False),
        codebook,
    )
    baseline = photo_means(held, codebook.matrix(said.blobs, said.blob_weights) @ start.translation)
    return Fitted(model, HeldOut(rows, said, baseline, "A random fifth of the keyworded photos."))


def _fit_rows(examples: Examples, rows: Array, settings: LexiconSettings, book: Codebook) -> Model:
    words, keywords = len(examples.word_ids), examples.keywords[rows]
    blobs, weights = book.assign(examples.photos.region_vectors[examples.photos.regions_of(rows)])
    iterations = 3 if settings.iterations is None else settings.iterations
    bitext = _bitext(examples, rows, blobs, weights, book.size, settings.null_word)
    table = fit_table(bitext, iterations, settings.model, settings.start, settings.seed)
    model = Model(
        word_ids=examples.word_ids,
        codebook=book,
        translation=table.translation[:, :words].astype(np.float32),
        cutoffs=np.full(words, CUTOFF if settings.helped else 0.1, np.float32),
        priors=((keywords.sum(axis=0) + 0.5) / (len(rows) + 1)).astype(np.float32),
        null_threshold=settings.null_threshold,
        annotation=settings.annotation,
        chosen={"blobs": book.size, "iterations": iterations},
        learned=_tables(examples.word_ids, book, blobs, table),
    )
    if not settings.helped or settings.given_blobs or not len(rows):
        return model
    chosen = np.random.default_rng(settings.seed).permutation(len(rows))[:MOST_LANDMARKS]
    landmarks = unit(examples.photos.photo_vectors[rows[chosen]])
    gram = kernel(landmarks, landmarks) + 0.3 * np.eye(len(chosen), dtype=np.float32)
    coefficients = solve(gram, keywords[chosen].toarray().astype(np.float32), assume_a="pos")
    return replace(model, landmarks=landmarks, coefficients=coefficients)


def _bitext(
    examples: Examples, rows: Array, blobs: Array, weights: Array, size: int, null_word: bool
) -> Bitext:
    starts, words = examples.photos.region_starts, len(examples.word_ids)
    owners = np.repeat(rows, starts[rows + 1] - starts[rows])
    keywords = examples.keywords[rows]
    if null_word:
        from scipy.sparse import hstack

        keywords = hstack([keywords, csr_array(np.ones((len(rows), 1), bool))], format="csr")
    photo, word = keywords.nonzero()
    regions, names = examples.named_regions.T
    named = np.searchsorted(starts, regions, side="right") - 1
    return Bitext(
        shape=(size, words + null_word),
        blob_photos=np.repeat(owners, blobs.shape[1]),
        blob_positions=np.repeat(places_in_groups(owners), blobs.shape[1]),
        blobs=blobs.ravel(),
        blob_weights=weights.ravel(),
        word_photos=rows[photo],
        words=word,
        fixed=np.column_stack([named, regions - starts[named], names])[np.isin(named, rows)],
    )


def _calibration(scores: Array, priors: Array, truth: Array) -> Array:
    evidence = np.broadcast_arrays(np.log(scores.clip(0) + 0.02), np.log(priors))
    fitted = LogisticRegression().fit(np.stack(evidence, -1).reshape(-1, 2), truth.ravel())
    return np.append(fitted.coef_[0], fitted.intercept_)


def _tables(word_ids: Array, book: Codebook, blobs: Array, table: Table) -> dict[str, Columns]:
    def listed(matrix: csr_array, name: str) -> Columns:
        entries = matrix[:, : len(word_ids)].tocoo()
        return {"blob_id": entries.row, "word_id": word_ids[entries.col], name: entries.data}

    steps = np.arange(len(table.log_likelihoods))
    sizes = np.bincount(blobs[:, 0], minlength=book.size)
    kept = np.flatnonzero(sizes) if book.centres is None else np.arange(book.size)
    centres = {} if book.centres is None else {"centre": book.centres}
    return {
        "blobs": {"blob_id": kept, "codebook": 0 * kept, "size": sizes[kept], **centres},
        "cooccurrence": listed(table.cooccurrence, "count"),
        "translation": listed(table.translation, "probability"),
        "iterations": {
            "codebook": 0 * steps,
            "iteration": steps,
            "log_likelihood": table.log_likelihoods,
            "mutual_information": table.mutual_informations,
        },
        **({"alignments": table.alignments} if table.alignments else {}),
    }
