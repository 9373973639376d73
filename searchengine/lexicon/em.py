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

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

import duckdb
import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array, Columns, places_in_groups
from searchengine.resources import sql

Start = Literal["cooccurrence", "uniform", "random"]

_DUCKDB_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    # Threads add floats in a different order on each run, and a model should be repeatable.
    "threads": 1,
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
    candidates: Columns | None = None
    """Photo, position, word and likelihood of the words that each region may show.

    With these, a keyword comes only from the regions that may show it, and each region must also
    be accounted for, by one of its candidates. The last word is then the background.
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
            blob_positions=places_in_groups(blob_photos),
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
    alignments: Columns
    """Model 2's regions, words, word_position, position and probability; empty for Model 1."""


def fit_table(
    bitext: Bitext,
    iterations: int,
    model: Literal[1, 2] = 1,
    start: Start = "cooccurrence",
    seed: int = 0,
) -> Table:
    """Runs EM."""
    e_step = ["model2_links", "e_step"] if model == 2 else ["e_step"]
    m_step = ["model2_m_step", "m_step"] if model == 2 else ["m_step"]
    log_likelihoods, informations = [], []
    with duckdb.connect(config=_DUCKDB_SETTINGS) as db:
        _load(db, bitext)
        db.execute(sql("em/links" if bitext.candidates is None else "em/region_links"))
        db.execute(sql("em/start"), {"start": start, "seed": seed, "words": bitext.shape[1]})
        if model == 2:
            db.execute(sql("em/model2_start"))
        db.execute(sql("em/tuning"))
        run = _step_runner(db)

        for iteration in range(iterations + 1):
            if iteration > 0:
                run(*m_step)
            run(*e_step)
            if iteration <= 1:
                (word_entropy,) = run("word_entropy")
            log_likelihood, conditional_entropy = run("measures")
            log_likelihoods.append(log_likelihood)
            # A uniform table has none, but comes out below 0 as only some of its pairs are listed.
            informations.append(max(word_entropy - conditional_entropy, 0))

        matrices = _matrices(db, bitext.shape)
        return Table(
            cooccurrence=matrices["cooccurrence"],
            translation=matrices["probability"],
            counts=matrices["count"],
            log_likelihoods=np.array(log_likelihoods),
            mutual_informations=np.array(informations),
            alignments=_columns(db, "FROM alignments ORDER BY ALL") if model == 2 else {},
        )


def _step_runner(db: duckdb.DuckDBPyConnection) -> Callable[..., list[float]]:
    """A function that runs one-statement files of `sql/em/` and gives the last one's row."""
    # Parsing the files anew would be a tenth of each iteration on the ECCV tokens.
    parsed = cache(lambda name: db.extract_statements(sql(f"em/{name}"))[0])

    def run(*names: str) -> list[float]:
        for name in names:
            db.execute(parsed(name))
        # A sum over an empty bitext is NULL.
        return [value or 0.0 for value in db.fetchall()[0]]

    return run


def _load(db: duckdb.DuckDBPyConnection, bitext: Bitext) -> None:
    def whole(**columns: Array) -> Columns:
        return {name: np.ascontiguousarray(values, np.int32) for name, values in columns.items()}

    blobs = whole(photo=bitext.blob_photos, position=bitext.blob_positions, blob=bitext.blobs)
    words = whole(
        photo=bitext.word_photos, position=places_in_groups(bitext.word_photos), word=bitext.words
    )
    photo, position, word = bitext.fixed.T
    db.register("photo_blobs", blobs | {"weight": bitext.blob_weights.astype(np.float64)})
    db.register("photo_words", words)
    db.register("fixed", whole(photo=photo, position=position, word=word))
    if bitext.candidates is not None:
        db.register("region_words", bitext.candidates)


def _columns(db: duckdb.DuckDBPyConnection, query: str) -> Columns:
    return {name: np.asarray(values) for name, values in db.execute(query).fetchnumpy().items()}


def _matrices(db: duckdb.DuckDBPyConnection, shape: tuple[int, int]) -> dict[str, csr_array]:
    columns = _columns(db, sql("em/result"))
    pairs = columns.pop("blob"), columns.pop("word")
    return {name: csr_array((values, pairs), shape=shape) for name, values in columns.items()}
