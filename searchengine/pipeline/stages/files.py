"""Reads new and changed files, analyses each new picture once, and commits them in batches."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import takewhile
from typing import Any, NamedTuple

from searchengine.collection.folders import display
from searchengine.collection.photos import PhotoFacts, inspect
from searchengine.pipeline import tasks
from searchengine.pipeline.runner import run_in_batches
from searchengine.pipeline.stages.scan import Absent, Changes, Pending, forget_skipped, is_mounted
from searchengine.pipeline.workers import Arguments, Failure, Workers
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.records import add_embedded_records
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Picture, Work
from searchengine.vision.analyser import decode_for, prepare
from searchengine.vision.analysis import Analysis
from searchengine.vision.checkpoints import device

_INSPECTED_TOGETHER = 16
"""Reading a small file's tags takes less time than handing it to a worker."""
_ANALYSED_TOGETHER, _GPU_BATCH = 4, 16


class _Read(NamedTuple):
    file: Pending
    facts: PhotoFacts


class PhotoReader:
    def __init__(self, work: Work, changes: Changes, settings: Settings) -> None:
        self.counts: Counter[str] = Counter()
        """How many files were added, changed and moved, and how many pictures analysed."""
        self.moved: set[int] = set()
        self.devices: set[str] = set()
        self._work = work
        self._pending = changes.pending
        self._encoder_config, self._analysis = settings.encoder_config, settings.analysis
        self._claimed = set(work.pictures(self._analysis))
        self._failures: dict[Picture, Failure] = {}
        self._absent = self._by_picture(changes.absent)
        self._reasons = dict(work.execute("SELECT path, reason FROM skipped").fetchall())
        warned = work.execute("SELECT image_id, stamp, warning FROM files WHERE warning <> ''")
        self._warned = set(warned.fetchall())
        self._is_mounted = cache(is_mounted)
        self._read: list[_Read] = []
        self._analyses: dict[Picture, Analysis] = {}
        self._skipped: list[tuple[Pending, Failure]] = []

    def read(self, workers: Workers, progress: Progress, after_batch: Callable[[], None]) -> None:
        prepare(*self._encoder_config, progress)
        progress.start("Reading photos", len(self._pending))
        chunk = _ANALYSED_TOGETHER if device() == "CPU" else _GPU_BATCH
        analyse = partial(tasks.analyse_pictures, self._encoder_config)
        results = workers.map(decode_for, self._jobs(workers), chunk, analyse)
        run_in_batches(results, self._commit, progress, after_batch)

    def _jobs(
        self, workers: Workers
    ) -> Iterator[tuple[tuple[Pending, PhotoFacts | Failure], Arguments | None]]:
        files = ((file, (file.root, file.found)) for file in self._pending)
        for file, facts in workers.map(inspect, files, _INSPECTED_TOGETHER):
            arguments = None
            if not isinstance(facts, Failure) and _picture(facts) not in self._claimed:
                self._claimed.add(_picture(facts))
                arguments = (self._encoder_config.vision, file.location, facts.orientation)
            yield (file, facts), arguments

    def _take(
        self,
        file: Pending,
        facts: PhotoFacts | Failure,
        encoded: tasks.EncodedImage | Failure | None,
    ) -> None:
        if isinstance(facts, Failure):
            return self._skip(file, facts)
        picture = _picture(facts)
        if isinstance(encoded, Failure):
            self._failures[picture] = encoded
        if picture in self._failures:
            return self._skip(file, self._failures[picture])
        if isinstance(encoded, tasks.EncodedImage):
            thumbnail = self._work.folder.thumbnail(*picture)
            thumbnail.parent.mkdir(parents=True, exist_ok=True)
            thumbnail.write_bytes(encoded.thumbnail)
            self._analyses[picture] = encoded.analysis
            self.devices.add(encoded.device)
        elif (file.image_id, file.found.stamp, _warning(facts)) in self._warned:
            return None  # Its sidecar was tried again, and is as damaged as before.
        return self._read.append(_Read(file, facts))

    def _skip(self, file: Pending, failure: Failure) -> None:
        # Failing as it did last time is no change, and so no cause to publish.
        if failure.costly or self._reasons.get(display(file.location)) != failure.reason:
            self._skipped.append((file, failure))

    def _commit(self, batch: list[tuple[tuple[Pending, PhotoFacts | Failure], Any]]) -> None:
        for (file, facts), encoded in batch:
            self._take(file, facts, encoded)
        if not self._read and not self._skipped:
            return
        work = self._work
        with work.change("tables", "captions", "folder keywords"):
            work.add_pictures(self._analysis, self._analyses)
            self._write_skipped()
            self._write_files(dict(zip(self._image_ids(), self._read, strict=True)))
        self.counts["analysed"] += len(self._analyses)
        self._read, self._analyses, self._skipped = [], {}, []

    def _write_skipped(self) -> None:
        files = [each[0] for each in (*self._read, *self._skipped)]
        forget_skipped(self._work, [(file.folder_id, file.found.relative) for file in files])
        self._work.append(
            "skipped",
            (
                (file.folder_id, file.found.relative, display(file.location), failure.reason,
                 str(file.found.stamp) if failure.costly else None)
                for file, failure in self._skipped
            ),
        )  # fmt: skip

    def _write_files(self, images: dict[int, _Read]) -> None:
        work = self._work
        among = "image_id IN (SELECT unnest(?))"
        work.execute(f"DELETE FROM files WHERE {among}", [list(images)])
        for table in ("statements", "notes"):
            work.execute(f"DELETE FROM {table} WHERE table_id IS NULL AND {among}", [list(images)])
        work.append(
            "files",
            (
                (image_id, file.folder_id, file.found.relative, str(file.found.stamp),
                 self._is_mounted(file.root, os.path.dirname(file.location)),
                 file.location, display(file.location), *_picture(facts),
                 facts.width, facts.height, facts.taken_at, facts.camera, _warning(facts))
                for image_id, (file, facts) in images.items()
            ),
        )  # fmt: skip
        add_statements(work, "file", ((n, read.facts.keywords) for n, read in images.items()))
        add_embedded_records(work, {n: read.facts for n, read in images.items()})

    def _image_ids(self) -> list[int]:
        """A file keeps its id at its old path, or wherever its picture turns up next."""
        kept = [read.file.image_id or self._moved_from(read) for read in self._read]
        fresh = iter(self._work.new_ids("image_ids", kept.count(None)))
        self.counts["added"] += kept.count(None)
        self.counts["changed"] += sum(
            read.file.image_id is not None and not read.file.is_unchanged for read in self._read
        )
        return [image_id or next(fresh) for image_id in kept]

    def _moved_from(self, read: _Read) -> int | None:
        candidates = self._absent.get(read.facts.picture_key)
        if not candidates:
            return None
        relative = read.file.found.relative
        best = max(candidates, key=lambda old: _shared_ending(old.relative, relative))
        # A file on a drive that is away has moved only if it turns up under the same name.
        if best.away and not _shared_ending(best.relative, relative):
            return None
        candidates.remove(best)
        self.moved.add(best.image_id)
        self.counts["moved"] += 1
        return best.image_id

    def _by_picture(self, absent: list[Absent]) -> dict[str, list[Absent]]:
        by_id = {each.image_id: each for each in absent}
        keys = self._work.execute(
            "SELECT image_id, picture_key FROM files WHERE image_id IN (SELECT unnest(?))",
            [list(by_id)],
        )
        grouped = defaultdict(list)
        for image_id, key in keys.fetchall():
            grouped[key].append(by_id[image_id])
        return grouped


def _shared_ending(first: bytes, second: bytes) -> int:
    """How many names two paths have in common, counted from the file's own."""
    pairs = zip(first.split(b"/")[::-1], second.split(b"/")[::-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _warning(facts: PhotoFacts) -> str | None:
    return " ".join(facts.warnings) or None


def _picture(facts: PhotoFacts) -> Picture:
    return facts.picture_key, facts.orientation
