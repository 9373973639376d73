"""The photos that an evaluation scores, and the words that people gave them."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Array
from searchengine.collection.paths import display
from searchengine.collection.tables.matching import match_rows
from searchengine.collection.tables.reading import read_table
from searchengine.collection.tables.tokens import read_tokens, token_picture
from searchengine.errors import SearchEngineError
from searchengine.lexicon.examples import Pictures
from searchengine.progress import Progress
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot
from searchengine.text.captions import caption_keywords
from searchengine.text.words import Keyword, word_key


@dataclass(frozen=True)
class Truth:
    photos: Pictures
    """May be the whole index, memory-mapped."""
    rows: Array
    """(scored,): the rows of `photos` that have one of the words, rising."""
    keywords: csr_array
    """(scored, words) bool"""
    notes: list[str] = field(default_factory=list)

    def at_most(self, count: int) -> "Truth":
        if len(self.rows) <= count:
            return self
        kept = np.linspace(0, len(self.rows) - 1, count).astype(int)
        note = f"An evenly spaced {count:,} of the {len(self.rows):,} photos were scored."
        return Truth(self.photos, self.rows[kept], self.keywords[kept], [*self.notes, note])


def trained_keywords(snapshot: Snapshot) -> tuple[Array, Truth]:
    """The ids of the words that the model was taught or proposes, and what people taught it."""
    labels = snapshot.columns(sql("evaluation/trained_keywords"))
    scored = snapshot.columns("SELECT word_id FROM lexicon.model_words")
    word_ids = np.union1d(labels["word_id"], scored["word_id"])
    columns = np.searchsorted(word_ids, labels["word_id"])
    return word_ids, _truth(snapshot.pictures, labels["picture_id"], columns, len(word_ids), [])


def read_truth(snapshot: Snapshot, path: Path, word_ids: Array, progress: Progress) -> Truth:
    """A keyword table for an index of photos, or a table of blobs for an index of those."""
    notes: list[str] = []
    if snapshot.manifest.settings.tokens:
        photos, labels = _token_photos(snapshot, path)
    else:
        photos, labels = snapshot.pictures, _table_photos(snapshot, path, notes, progress)

    column_of = {word_id: column for column, word_id in enumerate(word_ids.tolist())}
    listed = snapshot.rows("SELECT key, spelling_id, word_id FROM internal.spellings")
    # Spellings that were merged after the training still have columns of their own.
    columns = {
        r["key"]: column_of.get(r["spelling_id"], column_of.get(r["word_id"])) for r in listed
    }
    pairs = [(row, word_key(word.text)) for row, words in labels.items() for word in words]
    known = [(row, columns[key]) for row, key in pairs if columns.get(key) is not None]
    if not known:
        raise SearchEngineError(
            f"No photo in {path} has a word that the model learned, so nothing can be scored."
        )
    if unknown := sorted({key for _, key in pairs if columns.get(key) is None}):
        notes.append(
            f"Words of {path.name} that the model did not learn are not scored ({len(unknown):,}): "
            f"{_some(unknown)}"
        )
    if bare := len(labels) - len({row for row, _ in known}):
        notes.append(f"Photos with none of the model's words are not scored ({bare:,}).")
    rows, words = np.array(known).T
    return _truth(photos, rows, words, len(word_ids), notes)


def _truth(photos: Pictures, rows: Array, columns: Array, words: int, notes: list[str]) -> Truth:
    scored, places = np.unique(rows, return_inverse=True)
    keywords = csr_array((np.ones(len(rows), bool), (places, columns)), (len(scored), words))
    return Truth(photos, scored, keywords, notes)


def _token_photos(snapshot: Snapshot, path: Path) -> tuple[Pictures, dict[int, list[Keyword]]]:
    rows = [row for row in read_tokens(path) if row.blobs]
    indexed = snapshot.columns("SELECT picture_key, picture_id FROM catalog.images")
    ids = dict(zip(*(column.tolist() for column in indexed.values()), strict=True))
    counts = np.array([len(row.blobs) for row in rows])
    photos = Pictures(
        picture_ids=np.array([ids.get(token_picture(row)[0], -1) for row in rows]),
        photo_vectors=np.zeros((len(rows), 1), np.int8),
        region_starts=np.concatenate([[0], counts.cumsum()]),
        region_areas=np.repeat(1 / counts, counts).astype(np.float32),
        region_vectors=np.concatenate([row.blobs for row in rows], dtype=np.int32)[:, None],
    )
    return photos, {n: list(row.keywords) for n, row in enumerate(rows)}


def _table_photos(
    snapshot: Snapshot, path: Path, notes: list[str], progress: Progress
) -> dict[int, list[Keyword]]:
    """By picture, so that copies of one photo are scored once."""
    files = _indexed_files(snapshot)
    places, picture_ids = list(files), list(files.values())
    matching = match_rows(read_table(path, None, progress), os.fsencode(path.parent), places)
    if not matching.matched:
        example = f" such as {display(places[0][1])!r}" if places else ""
        raise SearchEngineError(
            f"No row of {path} names one indexed photo{example}; add the photos' folder with "
            "`searchengine index FOLDER`, without their keywords."
        )
    for what, rows in (("no photo", matching.unmatched), ("several", matching.ambiguous)):
        if names := [f"{row.file!r} (line {row.line})" for row in rows]:
            notes.append(f"Rows that match {what} are not scored ({len(rows):,}): {_some(names)}")

    from_captions = _caption_words(snapshot, {row.caption for _, row in matching.matched})
    labels: dict[int, list[Keyword]] = defaultdict(list)
    for place, row in matching.matched:
        labels[picture_ids[place]] += [*row.keywords, *from_captions.get(row.caption, ())]
    return labels


def _indexed_files(snapshot: Snapshot) -> dict[tuple[bytes, bytes], int]:
    """The picture of each folder and path within it."""
    folders = snapshot.rows("SELECT path FROM catalog.sources WHERE kind = 'folder'")
    roots = {row["path"]: os.path.join(row["path"], b"") for row in folders}
    files = {}
    for image in snapshot.rows(sql("evaluation/images")):
        for root, prefix in roots.items():
            if image["location"].startswith(prefix):
                files[root, image["location"].removeprefix(prefix)] = image["picture_id"]
                break
    return files


def _caption_words(
    snapshot: Snapshot, captions: set[str | None]
) -> dict[str | None, tuple[Keyword, ...]]:
    """Read along with the index's own captions, so that they have the same compounds and names."""
    if not (texts := sorted(filter(None, captions))):
        return {}
    indexed = snapshot.rows("SELECT caption FROM images WHERE caption IS NOT NULL")
    texts += [line for row in indexed for line in row["caption"].splitlines()]
    words = caption_keywords(texts, snapshot.manifest.settings.language)
    return dict(zip(texts, words, strict=True))


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", …" if len(names) > 3 else ".")
