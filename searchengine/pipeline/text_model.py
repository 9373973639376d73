"""The text model's share of a run. Nobody waits for it: it downloads beside the first pass, and
what there is gets published before it reads."""

import threading
import time

from searchengine.errors import SearchEngineError
from searchengine.pipeline import publishing
from searchengine.pipeline.policy import InterimSchedule
from searchengine.pipeline.request import Request
from searchengine.pipeline.stages.embed import Embedder
from searchengine.pipeline.workers import Workers, start_workers
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.work import Work
from searchengine.vision.encoders import siglip

FIRST_SAMPLE = 128
"""Pictures that it reads before its first words are published: about 15 s on two cores."""

_LIVE_SPACING = 4
_UNATTENDED_SECONDS, _UNATTENDED_SPACING = 180, 20
"""With no server of its own, a run gives publishing a twentieth of its time."""
_SAMPLE_GROWTH = 4
_COST = 8
"""A picture takes it about this many times as long as the first pass."""
_MIN_SECONDS_BEFORE_PAUSE = 30
"""So that a folder which keeps changing is still read."""


class TextModelStage:
    def __init__(self, work: Work, settings: Settings, progress: Progress) -> None:
        self._work, self._settings, self._progress = work, settings, progress
        self._download = _Download(settings, progress)
        self._next_sample, self._sampled = 0, 0

    def read_sample(self, workers: Workers, done: int, left: int) -> None:
        """Gives words to the first photos of a long first pass, in a share of it that shrinks."""
        if left > 8 * FIRST_SAMPLE and done >= self._next_sample and siglip.is_prepared():
            embedder = Embedder(self._work, self._settings)
            sample = embedder.unread[: max(self._sampled, FIRST_SAMPLE)]
            embedder.read(sample, workers, Progress())
            self._next_sample, self._sampled = _SAMPLE_GROWTH * done, self._sampled + len(sample)

    def read_all(self, request: Request) -> list[str]:
        """Returns what the user should know."""
        embedder = Embedder(self._work, self._settings)
        unread = embedder.unread
        if len(unread) > FIRST_SAMPLE or not siglip.is_prepared():
            self._publish()
        if problem := self._download.wait():
            return [f"The text model is not available, so this run went without it. {problem}"]
        if not len(unread):
            return []
        schedule = (
            InterimSchedule(0, _LIVE_SPACING)
            if request.live
            else InterimSchedule(time.monotonic() + _UNATTENDED_SECONDS, _UNATTENDED_SPACING)
        )

        def publish_if_due() -> None:
            started, left = time.monotonic(), len(embedder.unread)
            done = len(unread) - left
            if min(done, left) >= FIRST_SAMPLE and schedule.is_due(started, done):
                self._publish()
                schedule.record(started, time.monotonic(), done)

        def is_paused() -> bool:
            may_pause = time.monotonic() > began + _MIN_SECONDS_BEFORE_PAUSE
            return bool(may_pause and request.should_pause and request.should_pause())

        began = time.monotonic()
        self._progress.start("Text model reading", len(unread))
        with start_workers(request.workers, request.scheduler, _COST * len(unread)) as workers:
            embedder.read(unread, workers, self._progress, publish_if_due, is_paused)
        if (missed := len(embedder.unread)) and not is_paused():
            return [
                f"The text model could not reach some photos ({missed:,}), so it judges them by "
                "similar ones until a later run does."
            ]
        return []

    def _publish(self) -> None:
        if not publishing.is_up_to_date(self._work, self._settings):
            publishing.publish(self._work, self._settings, Progress(), "interim")


class _Download(Progress):
    """Prepares the model in a thread, whose progress shows once there is nothing else to do."""

    def __init__(self, settings: Settings, listener: Progress) -> None:
        self._listener = listener
        self._stage: tuple[str, int | None] = "Preparing text model", None
        self._done = 0
        self._problem: Exception | None = None
        # A daemon, so that Ctrl-C need not wait for a server that hangs.
        self._thread = threading.Thread(target=self._prepare, args=[settings], daemon=True)
        self._thread.start()

    def start(self, stage: str, total: int | None = None) -> None:
        self._stage, self._done = (stage, total), 0

    def advance(self, steps: int = 1) -> None:
        self._done += steps

    def say(self, message: str) -> None:
        self._listener.say(
            f"{message} Keyword search does not wait; --no-open-vocabulary declines."
        )

    def wait(self) -> Exception | None:
        """Returns what went wrong, if anything did."""
        shown, passed_on = None, 0
        while self._thread.is_alive():
            if self._stage != shown:
                shown, passed_on = self._stage, 0
                self._listener.start(*shown)
            self._listener.advance(steps := max(self._done - passed_on, 0))
            passed_on += steps
            self._thread.join(0.25)
        return self._problem

    def _prepare(self, settings: Settings) -> None:
        try:
            siglip.prepare(settings.models, self)
        except (SearchEngineError, OSError, MemoryError) as problem:
            self._problem = problem
