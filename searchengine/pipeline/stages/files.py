"""Reads new and changed files, analyses each new picture once, and commits them in batches."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from typing import NamedTuple

from searchengine.collection.paths import display
from searchengine.collection.photos import PhotoFacts, inspect
from searchengine.pipeline import tasks
from searchengine.pipeline.runner import run_in_batches
from searchengine.pipeline.stages.identities import Vacancies
from searchengine.pipeline.stages.scan import Absent, Changes, Pending, forget_skipped, is_mounted
from searchengine.pipeline.workers import Arguments, Failure, Workers
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.corrections import CorrectionLog, Retouch
from searchengine.store.entries import Retouched
from searchengine.store.records import add_embedded_records
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Picture, Work
from searchengine.vision.analyser import decode_for, prepare
from searchengine.vision.analysis import Analysis
from searchengine.vision.checkpoints import device

_INSPECTED_TOGETHER = 16
"""Reading a small file's tags takes less time than handing it to a worker."""
_ANALYSED_TOGETHER, _GPU_BATCH = 4, 16
_ONE_SHOOT = timedelta(minutes=10)
"""Times that differ by less are of two exposures; by more, perhaps of a clock since put right."""

_AMONG = "image_id IN (SELECT unnest(?))"

_Inspected = tuple[Pending, PhotoFacts | Failure]


class _Read(NamedTuple):
    file: Pending
    facts: PhotoFacts


class _Former(NamedTuple):
    """What the index has at a file's path."""

    image_id: int
    picture_key: str
    orientation: int
    taken_at: datetime | None


class PhotoReader:
    def __init__(self, work: Work, changes: Changes, settings: Settings) -> None:
        self.counts: Counter[str] = Counter()
        """How many files were added, changed, moved and removed, and pictures analysed."""
        self.devices: set[str] = set()
        self.vacancies = Vacancies(work, changes.absent)
        self._work = work
        # Known paths first: a picture that has left one may turn up at a new one.
        self._pending = sorted(changes.pending, key=lambda file: file.image_id is None)
        self._encoder_config, self._analysis = settings.encoder_config, settings.analysis
        self._claimed = set(work.pictures(self._analysis))
        self._failures: dict[Picture, Failure] = {}
        self._reasons = dict(work.execute("SELECT path, reason FROM skipped").fetchall())
        warned = work.execute("SELECT image_id, stamp, warning FROM files WHERE warning <> ''")
        self._warned = set(warned.fetchall())
        self._is_mounted = cache(is_mounted)
        self._replaced: list[tuple[_Read, _Former]] = []

    def read(self, workers: Workers, progress: Progress, after_batch: Callable[[], None]) -> None:
        prepare(*self._encoder_config, progress)
        progress.start("Reading photos", len(self._pending))
        chunk = _ANALYSED_TOGETHER if device() == "CPU" else _GPU_BATCH
        analyse = partial(tasks.analyse_pictures, self._encoder_config)
        results = workers.map(decode_for, self._jobs(workers), chunk, analyse)
        run_in_batches(results, self._commit, progress, after_batch)
        if self._replaced:
            self._commit_replaced(workers, progress)

    def _jobs(self, workers: Workers) -> Iterator[tuple[_Inspected, Arguments | None]]:
        files = ((file, (file.root, file.found)) for file in self._pending)
        for file, facts in workers.map(inspect, files, _INSPECTED_TOGETHER):
            arguments = None
            if not isinstance(facts, Failure) and _picture(facts) not in self._claimed:
                self._claimed.add(_picture(facts))
                arguments = (self._encoder_config.vision, file.location, facts.orientation)
            yield (file, facts), arguments

    def _commit(self, batch: list[tuple[_Inspected, tasks.EncodedImage | Failure | None]]) -> None:
        read: list[_Read] = []
        skipped: list[tuple[Pending, Failure]] = []
        analyses: dict[Picture, Analysis] = {}
        for (file, facts), encoded in batch:
            if isinstance(facts, PhotoFacts) and isinstance(encoded, Failure):
                self._failures[_picture(facts)] = encoded
            if isinstance(facts, PhotoFacts):
                facts = self._failures.get(_picture(facts), facts)
            if isinstance(facts, Failure):
                # Failing as it did last time is no change, and so no cause to publish.
                if facts.costly or self._reasons.get(display(file.location)) != facts.reason:
                    skipped.append((file, facts))
            elif isinstance(encoded, tasks.EncodedImage):
                self._work.folder.write_thumbnail(*_picture(facts), encoded.thumbnail)
                analyses[_picture(facts)] = encoded.analysis
                self.devices.add(encoded.device)
                read.append(_Read(file, facts))
            # Nor is a sidecar that was tried again, and is as damaged as before.
            elif (file.image_id, file.found.stamp, _warning(facts)) not in self._warned:
                read.append(_Read(file, facts))
        if read or skipped:
            with self._work.change("tables", "captions", "folder keywords"):
                self._work.add_pictures(self._analysis, analyses)
                self._write_skipped(skipped)
                self._write_files(self._identify(read))
            self.counts["analysed"] += len(analyses)

    def _identify(self, batch: list[_Read]) -> list[tuple[int | None, _Read]]:
        """Each file after its id, if it has one. Sets aside those that hold another picture now."""
        listed = self._work.execute(
            f"SELECT {', '.join(_Former._fields)} FROM files WHERE {_AMONG}",
            [[read.file.image_id for read in batch if read.file.image_id]],
        )
        formers = {row[0]: _Former(*row) for row in listed.fetchall()}
        identified: list[tuple[int | None, _Read]] = []
        for read in batch:
            if (former := formers.get(read.file.image_id)) is None:
                identified.append((self._moved_from(read), read))
            elif former.picture_key == read.facts.picture_key:
                identified.append((former.image_id, read))
                self.counts["changed"] += not read.file.is_unchanged
                if former.orientation != read.facts.orientation:
                    self._work.owe_erasure()
            else:
                self._replaced.append((read, former))
                left = Absent(former.image_id, read.file.found.relative, "deleted")
                self.vacancies.add(former.picture_key, left)
        return identified

    def _moved_from(self, read: _Read) -> int | None:
        image_id = self.vacancies.moved_to(read.facts.picture_key, read.file.found.relative)
        self.counts["moved"] += image_id is not None
        return image_id

    def _commit_replaced(self, workers: Workers, progress: Progress) -> None:
        """Last and all at once, as a swap or a chain of renames makes sense only as a whole."""
        from searchengine.vision.retouching import compare_thumbnails

        ids = [self._moved_from(read) for read, _ in self._replaced]
        unknown = {n: each for n, each in enumerate(self._replaced) if ids[n] is None}
        progress.start("Comparing edits", len(unknown))
        retouches = []
        jobs = ((n, self._thumbnails(*each)) for n, each in unknown.items())
        for n, edit in workers.map(compare_thumbnails, jobs):
            progress.advance()
            if edit is None or isinstance(edit, Failure):
                continue
            (file, facts), former = unknown[n]
            became = Retouched(*_picture(facts), edit.turn)
            was = former.picture_key, former.orientation, display(file.location)
            retouches.append(Retouch(*was, became))
            # Unless the original has been kept under another name, and has taken its id there.
            if former.image_id not in self.vacancies.claimed:
                ids[n] = former.image_id
                self.counts["changed"] += 1
        CorrectionLog(self._work.folder).record_retouches(retouches)
        formers = {former.image_id for _, former in self._replaced}
        removed = formers - self.vacancies.claimed - set(ids)
        with self._work.change("tables", "captions", "folder keywords"):
            self._work.remove_images(list(removed))
            self._write_files([(ids[n], read) for n, (read, _) in enumerate(self._replaced)])
            if removed or retouches:
                self._work.owe_erasure()
        self.counts["removed"] += len(removed)

    def _thumbnails(self, read: _Read, former: _Former) -> Arguments | None:
        """Those of the old picture and the new, unless they cannot be one photo."""
        before, after = former.taken_at, read.facts.taken_at
        if before and after and timedelta(0) < abs(before - after) < _ONE_SHOOT:
            return None
        pictures = (former.picture_key, former.orientation), _picture(read.facts)
        paths = [self._work.folder.thumbnail(*picture) for picture in pictures]
        return (
            tuple(path.read_bytes() for path in paths) if all(map(os.path.exists, paths)) else None
        )

    def _write_skipped(self, skipped: list[tuple[Pending, Failure]]) -> None:
        forget_skipped(self._work, [(file.folder_id, file.found.relative) for file, _ in skipped])
        self._work.append(
            "skipped",
            (
                (file.folder_id, file.found.relative, display(file.location), failure.reason,
                 file.found.stamp if failure.costly else None)
                for file, failure in skipped
            ),
        )  # fmt: skip

    def _write_files(self, identified: list[tuple[int | None, _Read]]) -> None:
        work = self._work
        images = {image_id: read for image_id, read in identified if image_id}
        added = [
            (self.vacancies.returned_to(read.facts.picture_key, read.file.found.relative), read)
            for image_id, read in identified
            if not image_id
        ]
        self.counts["added"] += len(added)
        returned = [image_id for image_id, _ in added if image_id]
        fresh = iter(work.new_ids("image_ids", len(added) - len(returned)))
        images |= {image_id or next(fresh): read for image_id, read in added}

        work.execute("DELETE FROM departed WHERE former_id IN (SELECT unnest(?))", [returned])
        forget_skipped(work, [(file.folder_id, file.found.relative) for file, _ in images.values()])
        work.execute(f"DELETE FROM files WHERE {_AMONG}", [list(images)])
        for table in ("statements", "notes"):
            work.execute(f"DELETE FROM {table} WHERE table_id IS NULL AND {_AMONG}", [list(images)])
        work.append(
            "files",
            (
                (image_id, file.folder_id, file.found.relative, file.found.stamp,
                 self._is_mounted(file.root, os.path.dirname(file.location)),
                 file.location, display(file.location), *_picture(facts),
                 facts.width, facts.height, facts.taken_at, facts.camera, _warning(facts))
                for image_id, (file, facts) in images.items()
            ),
        )  # fmt: skip
        add_statements(work, "file", ((n, read.facts.keywords) for n, read in images.items()))
        add_embedded_records(work, {n: read.facts for n, read in images.items()})


def _warning(facts: PhotoFacts) -> str | None:
    return " ".join(facts.warnings) or None


def _picture(facts: PhotoFacts) -> Picture:
    return facts.picture_key, facts.orientation
