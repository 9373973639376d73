"""Writes the part of a snapshot that holds the text model's view of each picture.

SigLIP takes three times as long as all else in a run. Until it has read a picture, the picture's
vector is estimated from its DINOv2 vector, by kernel ridge regression on those already read. With
1,000 of Corel-5k's 4,500 training photos read, that gives an mAP of 0.45, against 0.50 with all.
"""

import uuid
from pathlib import Path

import numpy as np

from searchengine.arrays import Array, unit
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store.manifest import TextModel
from searchengine.store.text_vectors import ANALYSIS, compact, restored
from searchengine.store.vectors import Shape, append_vectors, map_vectors
from searchengine.store.work import Work
from searchengine.vision.text_vectors import usual_vector

MAX_LANDMARKS = 2000
_RIDGE = 0.1
_BATCH = 10_000


def write_text_model(work: Work, settings: Settings, progress: Progress) -> TextModel | None:
    """None until SigLIP has read one of the collection's pictures."""
    names = {"analysis": settings.analysis, "siglip": ANALYSIS}
    listed = work.execute(sql("open_vocabulary/rows"), names).fetchnumpy()
    pictures, stored = np.asarray(listed["picture_id"]), np.asarray(listed["row"])
    read, unread = pictures[stored >= 0], pictures[stored < 0]
    if not len(read):
        return None
    part = work.folder.published / f"text-{uuid.uuid4().hex[:12]}"
    part.mkdir()
    shape, analysed = work.shape(ANALYSIS), work.shape(settings.analysis)
    rows = np.full(analysed.rows("region_counts"), -1, np.int32)
    rows[pictures] = stored
    rows[unread] = shape.rows("scales") + np.arange(len(unread))
    np.save(part / "rows.npy", rows)
    usual = usual_vector(settings.models, work.threads, progress)
    np.save(part / "usual.npy", usual)
    estimates = Shape()
    if len(unread):
        photos = map_vectors(work.folder.vectors(settings.analysis), analysed)["photo_vectors"]
        landmarks = read[:: len(read) // MAX_LANDMARKS + 1]
        targets = restored(map_vectors(work.folder.vectors(ANALYSIS), shape), rows[landmarks])
        estimates = _estimate(part, photos, landmarks, targets, unread)
    first = int(unread[0]) if len(unread) else None
    return TextModel(part.name, len(read), len(unread), first, shape.files, estimates.files)


def _estimate(part: Path, photos: Array, landmarks: Array, targets: Array, unread: Array) -> Shape:
    known, mean, shape = unit(photos[landmarks]), targets.mean(axis=0), Shape()

    def kernel(vectors: Array) -> Array:
        return np.asarray(np.exp(vectors @ known.T - 1))

    ridge = _RIDGE * np.eye(len(known), dtype=np.float32)
    weights = np.linalg.solve(kernel(known) + ridge, targets - mean)
    for start in range(0, len(unread), _BATCH):
        estimated = kernel(unit(photos[unread[start : start + _BATCH]])) @ weights + mean
        shape = append_vectors(part, shape, compact(estimated))
    return shape
