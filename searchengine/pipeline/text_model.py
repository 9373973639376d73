"""The open vocabulary's share of an index run: whether it is on, and when it publishes."""

import math
import random
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from searchengine.errors import SearchEngineError
from searchengine.pipeline import publishing
from searchengine.pipeline.request import Request
from searchengine.pipeline.stages.train_with_text import is_too_few
from searchengine.progress import Progress
from searchengine.store.manifest import read_manifest

if TYPE_CHECKING:
    from searchengine.pipeline.run import Run
    from searchengine.pipeline.stages.scan import Pending
    from searchengine.pipeline.workers import Workers

FIRST_SAMPLE = 128
"""Pictures that SigLIP reads before the first words are published."""

_PUBLISH_SPACING = 3
"""Reading goes on for at least this many times as long as the last publish took."""
_LONG_READ = 1000
_MAX_INSPECTED = 5000


class OpenVocabulary:
    def __init__(self, run: "Run", request: Request) -> None:
        """Made before the request is remembered, so that a bad word list changes nothing."""
        self._run, self._request, self._work = run, request, run.work
        self._before = run.settings
        self._next_glance: float = 0
        self._words = self._read_word_list()

    def glance(self, pending: Sequence["Pending"], workers: "Workers") -> None:
        """During a long first read of photos for a server, give words to those read so far.

        Each time that they have grown fourfold, SigLIP's sample of them doubles.
        """
        run, work = self._run, self._work
        if (photos := work.value("SELECT count(*) FROM files")) < self._next_glance:
            return
        is_first, self._next_glance = not self._next_glance, math.inf
        quiet = _OnlySaying(run.progress)
        if is_first and not (self._starts_early(pending, workers) and not self._switch_on(quiet)):
            return
        from searchengine.pipeline.stages.embed import read_pictures, unread_pictures

        sample = unread_pictures(work)[: max(self._published_read(), FIRST_SAMPLE)]
        read_pictures(work, sample, workers, run.settings.models, quiet)
        publishing.publish(work, run.settings, quiet, "interim")
        self._next_glance = 4 * photos

    def complete(self) -> None:
        """Once the photos are read: come on if need be, and have SigLIP read them all."""
        run, asked = self._run, bool(self._request.settings.get("open_vocabulary"))
        if not run.settings.allows_text_model:
            if asked:
                run.summary.notes.append("The papers' recipes are never helped by a text model.")
            return
        if run.settings.open_vocabulary is None:
            if run.settings.uses_text_model:
                return
            run.publish("if due")
        if run.settings.open_vocabulary is False or not self._is_wanted():
            return
        if (problem := self._switch_on(run.progress)) is None:
            self._read_all()
        elif asked:
            run.remember(replace(run.settings, open_vocabulary=self._before.open_vocabulary))
            run.finish("if due")
            raise problem
        else:
            run.summary.notes.append(f"The text model is not available. {problem}")

    def _is_wanted(self) -> bool:
        if self._run.settings.open_vocabulary:
            return True
        photos = self._work.value("SELECT count(DISTINCT picture_key) FROM files")
        keyworded = self._work.value("SELECT arg_max(keyworded, run_id) FROM runs")
        return is_too_few(keyworded or 0, photos)

    def _published_read(self) -> int:
        published = read_manifest(self._work.folder)
        return published.text_model.read if published and published.text_model else 0

    def _starts_early(self, pending: Sequence["Pending"], workers: "Workers") -> bool:
        settings = self._run.settings
        if len(pending) < _LONG_READ or self._published_read() or settings.vision.siglip:
            return False
        if settings.open_vocabulary is None:
            return settings.allows_text_model and self._looks_bare(pending, workers)
        return settings.uses_text_model

    def _looks_bare(self, pending: Sequence["Pending"], workers: "Workers") -> bool:
        """Keywords may yet come, from the folders not read so far. A fair sample is asked."""
        from searchengine.collection.photos import PhotoFacts, inspect

        said = "SELECT (SELECT count(*) FROM keyword_tables) + (SELECT count(*) FROM statements)"
        if self._work.value(said) or self._run.settings.folder_keywords:
            return False
        sample = random.Random(0).sample(pending, min(len(pending), _MAX_INSPECTED))
        inspected = workers.map(inspect, ((None, (f.root, f.found)) for f in sample), 16)
        return not any(
            isinstance(f, PhotoFacts) and (f.keywords or f.caption) for _, f in inspected
        )

    def _switch_on(self, progress: Progress) -> SearchEngineError | None:
        """Returns what kept the model from being fetched, if anything did."""
        from searchengine.vision.siglip import CHECKPOINT, prepare_siglip

        run, work = self._run, self._work
        if not run.settings.open_vocabulary:
            progress.say(
                "Too few photos have keywords or captions to learn from, so a text model will "
                f"propose words. It is a download of {CHECKPOINT.megabytes} MB, once; "
                "--no-open-vocabulary declines."
            )
        progress.start("Preparing text model")
        try:
            prepare_siglip(run.settings.models, progress)
        except SearchEngineError as problem:
            return problem
        run.remember(replace(run.settings, open_vocabulary=True))
        if self._words != work.get("word list"):
            with work.change():
                work.set("word list", self._words)
        return None

    def _read_all(self) -> None:
        from searchengine.pipeline.stages.embed import read_pictures, unread_pictures
        from searchengine.pipeline.workers import start_workers

        run, work, request = self._run, self._work, self._request
        if run.settings.vision.siglip or not (unread := unread_pictures(work)):
            return
        if request.live and len(unread) > FIRST_SAMPLE:
            publishing.publish(work, run.settings, Progress(), "interim")
        read = self._published_read()
        run.progress.start("Text model reading", len(unread))
        failures, due = 0, 0.0
        with start_workers(request.workers, request.scheduler) as workers:
            while unread:
                # Words improve with each doubling of what has been read.
                count = max(read, FIRST_SAMPLE) if request.live else len(unread)
                some, unread, read = unread[:count], unread[count:], read + count
                failures += read_pictures(work, some, workers, run.settings.models, run.progress)
                if len(unread) > FIRST_SAMPLE and (started := time.monotonic()) > due:
                    publishing.publish(work, run.settings, Progress(), "interim")
                    due = time.monotonic() + _PUBLISH_SPACING * (time.monotonic() - started)
        if failures:
            run.summary.notes.append(
                f"The text model could not reach some photos ({failures:,}), so it judges them by "
                "similar ones until a later run does."
            )

    def _read_word_list(self) -> list[str] | None:
        named = self._request.settings.get("word_list")
        if not (path := named or self._before.word_list):
            return None
        from searchengine.collection.tables.word_lists import read_word_list

        try:
            return read_word_list(Path(path))
        except SearchEngineError as error:
            if named:
                raise
            self._run.summary.notes.append(f"{error} The words that it gave before are kept.")
            kept: list[str] | None = self._work.get("word list")
            return kept


class _OnlySaying(Progress):
    """Leaves the stage that is under way on show."""

    def __init__(self, listener: Progress) -> None:
        self._listener = listener

    def say(self, message: str) -> None:
        self._listener.say(message)
