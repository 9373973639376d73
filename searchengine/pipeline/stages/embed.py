"""The second pass: the text model gives each picture, and each of its regions, a vector."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np

from searchengine.arrays import Array
from searchengine.collection.images.decoding import decode
from searchengine.collection.photos import inspect_file
from searchengine.errors import UnreadablePhotoError
from searchengine.pipeline.runner import BATCH_SIZE, run_in_batches
from searchengine.pipeline.stages.text_estimates import find_bursts, write_estimates
from searchengine.pipeline.workers import Arguments, Failure, Workers
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store.manifest import TextModel
from searchengine.store.text_vectors import READ, TextVectorFiles, text_folder
from searchengine.store.vectors import map_vectors
from searchengine.store.work import Work
from searchengine.vision.encoders import siglip
from searchengine.vision.text_vectors import TextVectors, encode_picture


class Embedder:
    """For the pictures that the first pass has committed so far, of which there must be some."""

    def __init__(self, work: Work, settings: Settings) -> None:
        self._work, self._settings = work, settings
        folder = work.folder.vectors(settings.analysis)
        self._first_pass = map_vectors(folder, work.shape(settings.analysis))
        counts = self._first_pass["region_counts"]
        self._files = TextVectorFiles(text_folder(folder, siglip.NAME), counts)
        listed = work.execute(sql("embed/order"), {"analysis": settings.analysis})
        self._pictures = np.asarray(listed.fetchnumpy()["picture_id"])

    @property
    def unread(self) -> Array:
        """The most informative first."""
        return np.asarray(self._pictures[self._files.states[self._pictures] != READ])

    def read(
        self,
        pictures: Array,
        workers: Workers,
        progress: Progress,
        between_batches: Callable[[], None] = lambda: None,
        is_paused: Callable[[], bool] = lambda: False,
    ) -> None:
        """One that is out of reach stays unread. A burst costs only its first frame."""
        bursts = find_bursts(self._first_pass, self._files.region_starts, np.sort(pictures))
        frames = [frame.picture for burst in bursts.values() for frame in burst]

        def commit(batch: list[tuple[int, TextVectors | Failure]]) -> None:
            read = {picture: each for picture, each in batch if isinstance(each, TextVectors)}
            copied = {
                frame.picture: TextVectors(vectors.photo, vectors.regions[frame.regions])
                for picture, vectors in read.items()
                for frame in bursts.get(picture, [])
            }
            if read := read | copied:
                photos, regions = zip(*read.values(), strict=True)
                with self._work.change():
                    self._files.write(np.array([*read]), np.stack(photos), np.vstack(regions), READ)
            progress.advance(len(copied))

        jobs = takewhile(
            lambda _: not is_paused(), self._jobs(pictures[~np.isin(pictures, frames)])
        )
        run_in_batches(workers.map(_read_picture, jobs), commit, progress, between_batches)

    def completed(self) -> TextModel | None:
        """Gives each unread picture an estimate. None without the model, or anything read."""
        unread = np.sort(self.unread)
        read = np.sort(self._pictures[self._files.states[self._pictures] == READ])
        if not len(read) or not siglip.is_prepared():
            return None
        write_estimates(self._first_pass, self._files, read, unread)
        first = int(unread[0]) if len(unread) else None
        return TextModel(siglip.NAME, len(read), len(unread), first, self._files.shape.files)

    def _jobs(self, pictures: Array) -> Iterator[tuple[int, Arguments]]:
        for start in range(0, len(pictures), BATCH_SIZE):
            some = pictures[start : start + BATCH_SIZE].tolist()
            parameters = {"analysis": self._settings.analysis, "pictures": some}
            for picture, *source in self._work.execute(sql("embed/sources"), parameters).fetchall():
                yield picture, (*source, self._settings.models)


def _read_picture(
    key: str, orientation: int, locations: list[bytes], outlines: list[str], models: Path | None
) -> TextVectors:
    for location in locations:
        try:
            # Hours may have passed since the file was first read.
            if inspect_file(location).picture_key == key:
                # Not from the thumbnail: one more round of JPEG leaves a cosine of only 0.95.
                return encode_picture(decode(location, siglip.SIDE, orientation), outlines, models)
        except UnreadablePhotoError:
            continue
    raise UnreadablePhotoError("it has changed or is out of reach")
