"""Annotates pictures with a snapshot's model and stores the result as a segment."""

from collections.abc import Iterator

import numpy as np

from searchengine import threads
from searchengine.arrays import Array, Columns
from searchengine.lexicon.annotations import Annotations
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.model import Model
from searchengine.lexicon.predict import STORED_FROM, chosen_words
from searchengine.progress import Progress
from searchengine.store.manifest import Segment
from searchengine.store.parts import write_segment
from searchengine.store.snapshot import Snapshot
from searchengine.store.work import Work

_BATCHES_AT_ONCE = 4
"""Each takes about 200 MB."""


def extend_segments(
    work: Work, snapshot: Snapshot, segments: list[Segment], progress: Progress
) -> list[Segment]:
    """The segments with one more, for the pictures that they lack.

    It takes in any no larger than itself, as a binary counter carries, so they stay few.
    """
    start, stop = segments[-1].stop if segments else 0, snapshot.manifest.picture_count
    if start == stop:
        return segments
    kept = list(segments)
    while kept and kept[-1].stop - kept[-1].start <= stop - start:
        start = kept.pop().start
    progress.start("Annotating", stop - start)
    batches = _batches(work, snapshot, np.arange(start, stop), progress)
    return [*kept, write_segment(work, snapshot.manifest.analysis, range(start, stop), batches)]


def _batches(
    work: Work, snapshot: Snapshot, pictures: Array, progress: Progress
) -> Iterator[dict[str, Columns]]:
    model = snapshot.model
    assert model is not None
    visible = snapshot.columns(
        "SELECT spelling_id FROM internal.trained_spellings WHERE predicted"
    )["spelling_id"]
    shown = np.isin(model.word_ids, visible)
    given = snapshot.columns(
        "SELECT DISTINCT picture_id, word_id FROM keywords JOIN images USING (image_id) "
        "SEMI JOIN lexicon.model_words AS m ON m.model_word_id = keywords.word_id "
        "WHERE picture_id >= ? ORDER BY picture_id",
        [int(pictures[0])],
    )
    by_id = np.argsort(model.word_ids)
    given_columns = by_id[np.searchsorted(model.word_ids, given["word_id"], sorter=by_id)]
    batches = snapshot.pictures.batches(pictures, len(model.word_ids))
    annotated = threads.side_by_side(lambda b: (b, model.predict(b)), batches, _BATCHES_AT_ONCE)
    for photos, annotations in annotated:
        first = photos.picture_ids[0]
        span = slice(*np.searchsorted(given["picture_id"], [first, first + len(photos)]))
        keywords = (given["picture_id"][span] - first, given_columns[span])
        regions = _regions(model, photos, annotations)
        if snapshot.manifest.settings.refinements.merge_regions:
            merged = _merged_into(work, snapshot.manifest.analysis, photos, annotations)
            regions["staged_regions"]["merged_into"] = merged
        yield {
            "staged_predictions": _predictions(model, photos, annotations, shown, keywords),
            **regions,
        }
        progress.advance(len(photos))


def _predictions(
    model: Model,
    photos: Pictures,
    annotations: Annotations,
    shown: Array,
    keywords: tuple[Array, Array],
) -> Columns:
    stored = chosen_words(annotations, np.minimum(model.cutoffs, STORED_FROM), shown)
    # However unlikely the model finds a keyword, people want to see where it thinks that is.
    stored[keywords] = True
    rows, columns = np.nonzero(stored)
    order = np.lexsort((-annotations.priorities[rows, columns], ~shown[columns], rows))
    rows, columns = rows[order], columns[order]
    return {
        "word_id": model.word_ids[columns],
        "picture_id": photos.picture_ids[rows],
        "probability": annotations.probabilities[rows, columns],
        "score": annotations.scores[rows, columns],
        "rank": np.arange(len(rows)) - np.searchsorted(rows, rows) + 1,
        "region": annotations.best_regions[rows, columns],
    }


def _regions(model: Model, photos: Pictures, annotations: Annotations) -> dict[str, Columns]:
    rows = photos.region_photos
    pictures, numbers = (
        photos.picture_ids[rows],
        np.arange(len(rows)) - photos.region_starts[rows] + 1,
    )
    weighted = annotations.blob_weights > 0
    owners = np.nonzero(weighted)[0]
    return {
        "staged_regions": {
            "picture_id": pictures,
            "region": numbers,
            "blob_id": annotations.blobs[:, 0],
            # UNNAMED picks the last entry, and no word has the id 0.
            "word_id": np.append(model.word_ids, 0)[annotations.region_names],
            "probability": annotations.region_name_probabilities,
        },
        "staged_blobs": {
            "blob_id": annotations.blobs[weighted],
            "picture_id": pictures[owners],
            "region": numbers[owners],
            # With four decimals, the largest table takes little over half the space.
            "weight": annotations.blob_weights[weighted].round(4),
        },
    }


def _merged_into(work: Work, analysis: str, photos: Pictures, annotations: Annotations) -> Array:
    from searchengine.lexicon.refinements.merging import merged_numbers

    listed = work.rows(
        "SELECT outline FROM picture_regions WHERE analysis = ? AND picture_id BETWEEN ? AND ? "
        "ORDER BY picture_id, region",
        [analysis, int(photos.picture_ids[0]), int(photos.picture_ids[-1])],
    )
    outlines = [row["outline"] for row in listed]
    spans = map(slice, photos.region_starts[:-1], photos.region_starts[1:])
    return np.concatenate([merged_numbers(outlines[s], annotations.region_names[s]) for s in spans])
