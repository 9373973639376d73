"""Hands the examples to EM as a bitext, and its table back to the model and the index."""

from collections.abc import Collection

import numpy as np
from scipy.sparse import csr_array, hstack

from searchengine.arrays import Array, Columns, places_in_groups
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.em import Bitext, Table, fit_table
from searchengine.lexicon.examples import Examples
from searchengine.lexicon.settings import LexiconSettings

MAX_LINKS = 12_000_000
"""Pairs of a keyword and a blob of its photo. Beyond this, regions keep their nearest blobs."""
MIN_SHARE = 0.005
"""With help, an entry is dropped if it is under this share of both its blob and its word."""
_BLOCK = 100_000


class Translator:
    """Gives the taught photos' regions their blobs once, for all the tables of a training."""

    def __init__(self, examples: Examples, settings: LexiconSettings, codebook: Codebook) -> None:
        self._examples, self._settings, self._codebook = examples, settings, codebook
        photos, rows = examples.photos, examples.taught
        counts, regions = np.diff(photos.region_starts)[rows], photos.regions_of(rows)
        links = counts @ np.diff(examples.keywords.indptr)[rows]
        spread = max(MAX_LINKS // max(links, 1), 1)
        blocks = np.array_split(regions, len(regions) // _BLOCK + 1)
        found = zip(*(codebook.assign(photos.region_vectors[each]) for each in blocks), strict=True)
        self._blobs, self._weights = (np.concatenate(each)[:, :spread] for each in found)
        self._owners = rows.repeat(counts)

    def learn(self, rows: Array, iterations: int, keep: Collection[int] = ()) -> Table:
        settings = self._settings
        bitext = self._bitext(rows)
        return fit_table(bitext, iterations, settings.model, settings.start, settings.seed, keep)

    def translation(self, counts: csr_array) -> csr_array:
        """(blobs, words): p(word | blob) from EM's counts. NULL's share is left out."""
        words, known = len(self._examples.word_ids), self._codebook.words
        if known is not None:
            blobs = np.flatnonzero(known >= 0)
            entries = np.ones(len(blobs), np.float32), (blobs, known[blobs])
            return csr_array(entries, shape=(len(known), words))
        if self._settings.helped:
            counts = _pruned(counts)
        return rows_to_one(counts)[:, :words]

    def tables(self, table: Table, translation: csr_array) -> dict[str, Columns]:
        book, word_ids = self._codebook, self._examples.word_ids

        def listed(matrix: csr_array, name: str) -> Columns:
            entries = matrix[:, : len(word_ids)].tocoo()
            return {"blob_id": entries.row, "word_id": word_ids[entries.col], name: entries.data}

        steps = np.arange(len(table.log_likelihoods))
        sizes = np.bincount(self._blobs[:, 0], minlength=book.size)
        kept = np.flatnonzero(sizes) if book.centres is None else np.arange(book.size)
        centres = (
            {} if book.centres is None or book.labels is not None else {"centre": book.centres}
        )
        return {
            "blobs": {"blob_id": kept, "codebook": 0 * kept, "size": sizes[kept], **centres},
            "cooccurrence": listed(table.cooccurrence, "count"),
            "translation": listed(translation, "probability"),
            "iterations": {
                "codebook": 0 * steps,
                "iteration": steps,
                "log_likelihood": table.log_likelihoods,
                "mutual_information": table.mutual_informations,
            },
            **({"alignments": table.alignments} if table.alignments else {}),
        }

    def _bitext(self, rows: Array) -> Bitext:
        examples, spread = self._examples, self._blobs.shape[1]
        keywords, starts = examples.keywords[rows], examples.photos.region_starts
        if self._settings.null_word:
            keywords = hstack([keywords, csr_array(np.ones((len(rows), 1), bool))], format="csr")
        photo, word = keywords.nonzero()
        kept = np.isin(self._owners, rows)
        owners = self._owners[kept]
        regions, names = examples.named_regions.T
        named = np.searchsorted(starts, regions, side="right") - 1
        return Bitext(
            shape=(self._codebook.size, keywords.shape[1]),
            blob_photos=owners.repeat(spread),
            blob_positions=places_in_groups(owners).repeat(spread),
            blobs=self._blobs[kept].ravel(),
            blob_weights=self._weights[kept].ravel(),
            word_photos=rows[photo],
            words=word,
            fixed=np.column_stack([named, regions - starts[named], names])[np.isin(named, rows)],
        )


def rows_to_one(counts: csr_array) -> csr_array:
    """Empty rows stay empty."""
    totals = counts.sum(axis=1).repeat(np.diff(counts.indptr))
    shares = counts.data / totals.clip(np.finfo(float).tiny)
    return csr_array((shares, counts.indices, counts.indptr), shape=counts.shape)


def _pruned(counts: csr_array) -> csr_array:
    """In a large collection every blob meets most words, and a full table would be slow."""
    entries = counts.tocoo()
    totals = np.minimum(counts.sum(axis=1)[entries.row], counts.sum(axis=0)[entries.col])
    best = counts.max(axis=1).toarray()[entries.row] if counts.nnz else entries.data
    kept = entries.data >= np.minimum(MIN_SHARE * totals, best)
    return csr_array((entries.data[kept], (entries.row[kept], entries.col[kept])), counts.shape)
