"""Hands the training photos to EM as a bitext, and its table back to the model and the index."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from searchengine.arrays import Array, Columns, places_in_groups
from searchengine.lexicon.blobs import Codebook
from searchengine.lexicon.em import Bitext, Table
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.labels import Labels, known
from searchengine.lexicon.naming import region_likelihoods
from searchengine.lexicon.settings import LexiconSettings
from searchengine.lexicon.text_model import TextModel

MAX_LINKS = 6_000_000
"""Pairs of a word and a blob that may show it. Beyond this, regions keep their nearest blobs."""
MIN_LIKELIHOOD = 0.1
"""A word is not tried for a region if it is under this share of the region's likeliest, unless
that is one of the likeliest regions for a keyword."""
MIN_SHARE = 0.005
"""An entry of a table with soft blobs is dropped if it is under this share of its blob and word."""
_FOREGROUND_SHARES = [0.4, 0.8], [0.1, 1.0]
"""From the share of a blob that is in photos with its best word, to the share that it keeps."""
_BLOCK = 100_000


class Aligner:
    """Gives the photos' regions their blobs and candidate words once, for all of a training."""

    def __init__(
        self,
        data: TrainingSet,
        settings: LexiconSettings,
        codebook: Codebook,
        labels: Labels | None,
        text: TextModel | None,
    ) -> None:
        self._data, self._settings, self._codebook = data, settings, codebook
        pictures, self.rows = data.pictures, labels.rows if labels else data.with_words
        counts, regions = np.diff(pictures.region_starts)[self.rows], pictures.regions_of(self.rows)
        self._owners = self.rows.repeat(counts)
        self._candidates = _candidates(data, labels, text) if labels and text else None
        links = counts @ np.diff(data.keywords.indptr)[self.rows]
        links += 0 if self._candidates is None else self._candidates.nnz
        spread = max(MAX_LINKS // max(links, 1), 1)
        blocks = np.array_split(regions, len(regions) // _BLOCK + 1)
        found = zip(*(codebook.assign(pictures.region_vectors[b]) for b in blocks), strict=True)
        self._blobs, self._weights = (np.concatenate(each)[:, :spread] for each in found)

    def bitext(self, rows: Array) -> Bitext:
        data, spread = self._data, self._blobs.shape[1]
        keywords, starts = data.keywords[rows], data.pictures.region_starts
        if self._settings.null_word and self._candidates is None:
            keywords = hstack([keywords, csr_array(np.ones((len(rows), 1), bool))], format="csr")
        photo, word = keywords.nonzero()
        kept = np.flatnonzero(np.isin(self._owners, rows))
        owners = self._owners[kept]
        positions = places_in_groups(owners)
        regions, names = data.named_regions.T
        named = np.searchsorted(starts, regions, side="right") - 1
        bitext = Bitext(
            shape=(self._codebook.size, keywords.shape[1]),
            blob_photos=owners.repeat(spread),
            blob_positions=positions.repeat(spread),
            blobs=self._blobs[kept].ravel(),
            blob_weights=self._weights[kept].ravel(),
            word_photos=rows[photo],
            words=word,
            fixed=np.column_stack([named, regions - starts[named], names])[np.isin(named, rows)],
        )
        if self._candidates is None:
            return bitext
        entries = self._candidates[kept].tocoo()
        candidates = {"photo": owners[entries.row], "position": positions[entries.row]}
        candidates |= {"word": entries.col, "likelihood": entries.data}
        return replace(bitext, shape=(self._codebook.size, entries.shape[1]), candidates=candidates)

    def translation(self, table: Table, bitext: Bitext) -> csr_array:
        """(blobs, words): p(word | blob) from EM's counts, without the background or NULL."""
        words, labelled = len(self._data.word_ids), self._codebook.words
        if labelled is not None:
            blobs = np.flatnonzero(labelled >= 0)
            entries = np.ones(len(blobs), np.float32), (blobs, labelled[blobs])
            return csr_array(entries, shape=(len(labelled), words))
        if not self._settings.fused:
            return rows_to_one(table.counts)[:, :words]
        translation = rows_to_one(_pruned(table.counts))[:, :words]
        if self._candidates is not None or not translation.nnz:
            return translation
        # Model 1 gives every blob some keyword. Without the text model, the background is told by
        # turning up in photos that lack its best word.
        sizes = np.bincount(bitext.blobs, bitext.blob_weights, self._codebook.size)
        together = table.cooccurrence[np.arange(len(sizes)), translation.argmax(axis=1)]
        kept = np.interp(together / sizes.clip(1e-9), *_FOREGROUND_SHARES)
        return csr_array(translation.multiply(kept[:, None]))

    def tables(self, table: Table, translation: csr_array) -> dict[str, Columns]:
        book, word_ids = self._codebook, self._data.word_ids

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


def _candidates(data: TrainingSet, labels: Labels, text: TextModel) -> csr_array:
    """(regions, words + 1): the likelihood of each word that a region may show."""
    parts, done = [], 0
    for batch in data.pictures.batches(labels.rows, len(data.word_ids)):
        rows, owners = labels.rows[done : (done := done + len(batch))], batch.region_photos
        targets, expected, certainty = labels.observed(data, rows)
        support = targets + (1 - np.maximum(certainty, targets)) * expected
        margins = text.scores(batch).region_margins
        likelihoods = region_likelihoods(support[owners], margins, known(labels.trust))
        keywords = data.keywords[rows].toarray() * batch.by_photo(np.max, likelihoods[:, :-1])
        kept = likelihoods >= MIN_LIKELIHOOD * likelihoods.max(axis=1, keepdims=True)
        kept[:, :-1] |= (keywords[owners] > 0) & (likelihoods[:, :-1] >= keywords[owners] / 2)
        parts.append(csr_array(likelihoods * kept))
    return vstack(parts, "csr")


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
