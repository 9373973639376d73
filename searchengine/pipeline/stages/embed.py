"""Has SigLIP read the pictures that it has not seen, and stores their vectors in batches."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from searchengine.arrays import Array
from searchengine.collection.images.decoding import decode
from searchengine.collection.photos import inspect_file
from searchengine.errors import UnreadablePhotoError
from searchengine.pipeline.runner import BATCH_SECONDS
from searchengine.pipeline.workers import Failure, Workers
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store.text_vectors import ANALYSIS, compact
from searchengine.store.vectors import append_vectors, map_vectors
from searchengine.store.work import Picture, Work
from searchengine.vision.siglip import SIDE, WIDTH, PictureEncoder

Unread = tuple[Picture, list[bytes]]
"""A picture, and the files that hold it."""

_ADOPTED_AT_ONCE = 10_000


def unread_pictures(work: Work) -> list[Unread]:
    listed = work.execute(sql("open_vocabulary/unread"), {"siglip": ANALYSIS}).fetchall()
    return [((key, orientation), locations) for key, orientation, locations in listed]


def adopt_pictures(work: Work, settings: Settings) -> None:
    """Takes SigLIP's vectors from a recipe whose photo vectors end in them."""
    if not settings.vision.siglip:
        return
    names = {"analysis": settings.analysis, "siglip": ANALYSIS}
    listed = work.execute(sql("open_vocabulary/unadopted"), names).fetchall()
    stored = map_vectors(work.folder.vectors(settings.analysis), work.shape(settings.analysis))
    for start in range(0, len(listed), _ADOPTED_AT_ONCE):
        some = listed[start : start + _ADOPTED_AT_ONCE]
        vectors = stored["photo_vectors"][[row for row, _, _ in some], -WIDTH:].astype(np.float32)
        _commit(work, dict(zip((each[1:] for each in some), vectors, strict=True)))


def read_pictures(
    work: Work,
    unread: list[Unread],
    workers: Workers,
    model_folder: Path | None,
    progress: Progress,
) -> int:
    """Returns how many were out of reach. Those keep their estimates until a later run."""
    jobs = ((picture, (model_folder, picture, locations)) for picture, locations in unread)
    batch: dict[Picture, Array] = {}
    failures, committed = 0, time.monotonic()
    for picture, vector in workers.map(_read_picture, jobs):
        if isinstance(vector, Failure):
            failures += 1
        else:
            batch[picture] = vector
        progress.advance()
        if time.monotonic() - committed > BATCH_SECONDS:
            _commit(work, batch)
            batch, committed = {}, time.monotonic()
    _commit(work, batch)
    return failures


def encode_file(location: bytes, orientation: int, model_folder: Path | None) -> Array:
    # Not from the thumbnail: one more round of JPEG leaves a cosine of only 0.95 with this.
    image = decode(location, SIDE, orientation)
    return _encoder(model_folder).encode(image)


def _read_picture(model_folder: Path | None, picture: Picture, locations: list[bytes]) -> Array:
    key, orientation = picture
    for location in locations:
        try:
            # Hours may have passed since the file was first read.
            if inspect_file(location).picture_key == key:
                return encode_file(location, orientation, model_folder)
        except UnreadablePhotoError:
            continue
    raise UnreadablePhotoError("it has changed or is out of reach")


_encoder: Callable[[Path | None], PictureEncoder] = cache(PictureEncoder)


def _commit(work: Work, batch: dict[Picture, Array]) -> None:
    if not batch:
        return
    with work.change():
        shape, vectors = work.shape(ANALYSIS), compact(np.stack(list(batch.values())))
        grown = append_vectors(work.folder.vectors(ANALYSIS), shape, vectors)
        work.set(f"shape {ANALYSIS}", grown.files)
        numbered = enumerate(batch, shape.rows("scales"))
        work.append("pictures", ((ANALYSIS, row, *picture) for row, picture in numbered))
