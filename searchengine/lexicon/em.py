"""Learns the translation table p(word | blob) by EM, as SQL in DuckDB.

A photo is a sentence of blobs and its keywords are the translation. Each keyword comes from one of
the photo's blobs, and nobody says which:

    p(words | blobs) = product over words j of the sum over blobs i of p(a_j = i) t(w_j | b_i)

The E step shares each keyword among its photo's blobs in proportion to p(a_j = i) t(w_j | b_i).
The M step sets t to those shares, added up and normalized. Model 1 keeps p(a_j = i) as given;
Model 2 learns it for each position and each count of regions and words. The steps are the files
in `sql/em/`; this module loads the bitext and loops.

A photo of a horse on grass and a photo of grass are enough to tell which blob is the horse:

>>> brown, green, horse, grass = 0, 1, 0, 1
>>> bitext = Bitext.from_lists([[brown, green], [green]], [[horse, grass], [grass]])
>>> fit_table(bitext, iterations=1).translation.toarray().round(3).tolist()
[[0.583, 0.417], [0.203, 0.797]]
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

import duckdb
import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns
from searchengine.resources import sql

Start = Literal["cooccurrence", "uniform", "random"]

_DUCKDB_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    # Threads add floats in a different order on each run, and a model should be repeatable.
    "threads": 1,
    # Group by array index up to 4 million pairs or keywords; the default stops at 4,096.
    "perfect_ht_threshold": 22,
    # Each step reads every row, so narrowing and filtering the keys only costs time (10%).
    "disabled_optimizers": "compressed_materialization,join_filter_pushdown",
    # The default spills into the working directory, which may be the user's photo folder.
    "temp_directory": "",
}


@dataclass(frozen=True)
class Bitext:
    """Photos as blobs beside the same photos as words. Photos are any whole numbers."""

    shape: tuple[int, int]
    """How many blobs and words there are."""
    blob_photos: Array
    """(entries,): a hard region is one entry; a soft region has one for each of its blobs."""
    blob_positions: Array
    """(entries,): the region's place in its photo, from 0."""
    blobs: Array
    """(entries,)"""
    blob_weights: Array
    """(entries,): what the entry adds to co-occurrence; scaled within a photo, Model 1's prior."""
    word_photos: Array
    """(keywords,), rising. The order within a photo is the word's position for Model 2."""
    words: Array
    """(keywords,)"""
    fixed: Array = field(default_factory=lambda: np.empty((0, 3), np.int32))
    """(labels, 3): photo, position and word of regions whose word is known.

    The word then comes from those regions alone, whether or not it is among the photo's keywords.
    """

    @classmethod
    def from_lists(cls, blobs: Sequence[Sequence[int]], words: Sequence[Sequence[int]]) -> "Bitext":
        """From each photo's hard blobs and each photo's words."""
        blob_photos = np.repeat(np.arange(len(blobs)), [len(row) for row in blobs])
        all_blobs = np.array([blob for row in blobs for blob in row], np.int32)
        all_words = np.array([word for row in words for word in row], np.int32)
        return cls(
            shape=(int(all_blobs.max(initial=-1)) + 1, int(all_words.max(initial=-1)) + 1),
            blob_photos=blob_photos,
            blob_positions=_positions(blob_photos),
            blobs=all_blobs,
            blob_weights=np.ones(len(all_blobs)),
            word_photos=np.repeat(np.arange(len(words)), [len(row) for row in words]),
            words=all_words,
        )


@dataclass(frozen=True)
class Table:
    """What EM learned. The row of a blob that met no keyword is empty."""

    cooccurrence: csr_array
    """(blobs, words): the weight of each blob in the photos that have each word."""
    translation: csr_array
    """(blobs, words): p(word | blob)."""
    counts: csr_array
    """(blobs, words): the keywords that each blob is expected to have given; `translation` is
    this with its rows scaled to 1."""
    log_likelihoods: Array
    """(iterations + 1,): in nats; the first is that of the starting table."""
    mutual_informations: Array
    """(iterations + 1,): between blob and word, in bits."""
    earlier_counts: dict[int, csr_array]
    """`counts` after each iteration that was asked for."""
    alignments: Columns
    """Model 2's regions, words, word_position, position and probability; empty for Model 1."""


def fit_table(
    bitext: Bitext,
    iterations: int,
    model: Literal[1, 2] = 1,
    start: Start = "cooccurrence",
    seed: int = 0,
    keep: Collection[int] = (),
) -> Table:
    """Runs EM. `keep` names iterations whose counts are wanted too, 0 being the start."""
    log_likelihoods, informations, earlier_counts = [], [], {}
    with duckdb.connect(config=_DUCKDB_SETTINGS) as db:
        _load(db, bitext)
        db.execute(sql("em/links"))
        db.execute(sql("em/start"), {"start": start, "seed": seed, "words": bitext.shape[1]})
        if model == 2:
            db.execute(sql("em/model2_start"))

        for iteration in range(iterations + 1):
            if iteration > 0:
                _m_step(db, model)
            _e_step(db, model)
            if iteration <= 1:
                (word_entropy,) = _numbers(db, "em/word_entropy")
            log_likelihood, conditional_entropy = _numbers(db, "em/measures")
            log_likelihoods.append(log_likelihood)
            # A uniform table has none, but comes out below 0 as only some of its pairs are listed.
            informations.append(max(word_entropy - conditional_entropy, 0))
            if iteration in keep:
                earlier_counts[iteration] = _matrix(db, "translation.count", bitext.shape)

        return Table(
            cooccurrence=_matrix(db, "cooccurrence.count", bitext.shape),
            translation=_matrix(db, "probability", bitext.shape),
            counts=_matrix(db, "translation.count", bitext.shape),
            log_likelihoods=np.array(log_likelihoods),
            mutual_informations=np.array(informations),
            earlier_counts=earlier_counts,
            alignments=_columns(db, "FROM alignments ORDER BY ALL") if model == 2 else {},
        )


def _e_step(db: duckdb.DuckDBPyConnection, model: int) -> None:
    if model == 2:
        db.execute(sql("em/model2_links"))
    db.execute(sql("em/e_step"))


def _m_step(db: duckdb.DuckDBPyConnection, model: int) -> None:
    if model == 2:
        db.execute(sql("em/model2_m_step"))
    db.execute(sql("em/m_step"))


def _load(db: duckdb.DuckDBPyConnection, bitext: Bitext) -> None:
    def whole(**columns: Array) -> Columns:
        return {name: np.ascontiguousarray(values, np.int32) for name, values in columns.items()}

    blobs = whole(photo=bitext.blob_photos, position=bitext.blob_positions, blob=bitext.blobs)
    words = whole(
        photo=bitext.word_photos, position=_positions(bitext.word_photos), word=bitext.words
    )
    photo, position, word = bitext.fixed.T
    db.register("photo_blobs", blobs | {"weight": bitext.blob_weights.astype(np.float64)})
    db.register("photo_words", words)
    db.register("fixed", whole(photo=photo, position=position, word=word))


def _positions(photos: Array) -> Array:
    """Each row's place among the rows of its photo."""
    positions: Array = np.arange(len(photos)) - np.searchsorted(photos, photos)
    return positions


def _numbers(db: duckdb.DuckDBPyConnection, name: str) -> list[float]:
    """The one row of a query. Sums over an empty bitext are 0."""
    return [value or 0.0 for value in db.execute(sql(name)).fetchall()[0]]


def _columns(db: duckdb.DuckDBPyConnection, query: str) -> Columns:
    return {name: np.asarray(values) for name, values in db.execute(query).fetchnumpy().items()}


def _matrix(db: duckdb.DuckDBPyConnection, column: str, shape: tuple[int, int]) -> csr_array:
    query = f"SELECT blob, word, {column} FROM translation JOIN cooccurrence USING (pair, blob)"
    blobs, words, values = _columns(db, query).values()
    return csr_array((values, (blobs, words)), shape=shape)
