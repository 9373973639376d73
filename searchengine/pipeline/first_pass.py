"""A run's pass over new and changed photos, which for a server is published along the way."""

import dataclasses
import time
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace

from searchengine.pipeline import publishing
from searchengine.pipeline.policy import InterimSchedule
from searchengine.pipeline.request import Request
from searchengine.pipeline.stages.files import PhotoReader
from searchengine.pipeline.stages.keywords import refresh_keywords
from searchengine.pipeline.stages.scan import Changes
from searchengine.pipeline.workers import start_workers
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.manifest import read_manifest
from searchengine.store.work import Work
from searchengine.vision.encoders.precision import best_precision

if TYPE_CHECKING:
    from searchengine.pipeline.text_model import TextModelStage

_FIRST_INTERIM_SECONDS = 3
_INTERIM_SPACING = 5


def pin_precision(work: Work, settings: Settings) -> Settings:
    """int8 and float32 give other vectors, so an analysis goes on in what it began with."""
    name = f"precision {settings.vision_name}"
    precision = work.get(name) or best_precision()
    settings = replace(settings, vision=dataclasses.replace(settings.vision, precision=precision))
    work.set(name, precision)
    work.set("settings", settings)
    return settings


def read_photos(
    work: Work,
    settings: Settings,
    changes: Changes,
    request: Request,
    progress: Progress,
    text_model: "TextModelStage | None",
) -> PhotoReader:
    """Returns the reader, which has counted what it found."""
    reader, published = PhotoReader(work, changes, settings), read_manifest(work.folder)
    # A finished index of another recipe serves better than half of this one.
    live = request.live and (published is None or published.analysis == settings.analysis)
    schedule = InterimSchedule(time.monotonic() + _FIRST_INTERIM_SECONDS, _INTERIM_SPACING)

    def publish_if_due() -> None:
        if published is None:
            # Takes a second, which is better spent while the workers are busy.
            import_module("sklearn.cluster")
        started, added = time.monotonic(), reader.counts["added"]
        if live and schedule.is_due(started, added):
            refresh_keywords(work, settings, changes.files_to_read())
            publishing.publish(work, settings, Progress(), "interim")
            schedule.record(started, time.monotonic(), added)
            if text_model:
                text_model.read_sample(workers, added, len(changes.pending) - added)

    with start_workers(request.workers, request.scheduler, len(changes.pending)) as workers:
        reader.read(workers, progress, publish_if_due)
    return reader
