"""Progress bars on a terminal, and a line now and then in a log."""

import time
from typing import Self

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from searchengine.cli.common import printable
from searchengine.progress import Progress

_SECONDS_BETWEEN_LOG_LINES = 15


class _Pace(bars.ProgressColumn):
    def render(self, task: bars.Task) -> Text:
        return Text(_pace(task), style="dim")


def _pace(task: bars.Task) -> str:
    parts = [f"{task.completed:,.0f}/{task.total:,.0f}"] if task.total else []
    if task.total and task.speed:
        parts.append(f"{task.speed:,.{0 if task.speed >= 10 else 1}f}/s")
    if task.total and task.time_remaining:
        parts.append(f"{_clock(task.time_remaining)} left")
    return "  ".join(parts) or _clock(task.elapsed or 0)


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        if minutes >= 60
        else f"{minutes}:{seconds:02}"
    )


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._bars = bars.Progress(
            bars.TextColumn("{task.description:<22}", markup=False),
            bars.BarColumn(),
            _Pace(),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._task = self._bars.add_task("Starting", total=None)
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def start(self, stage: str, total: int | None = None) -> None:
        self._bars.remove_task(self._task)
        self._task = self._bars.add_task(stage, total=total)

    def advance(self, steps: int = 1) -> None:
        self._bars.advance(self._task, steps)
        if self._bars.disable and time.monotonic() - self._logged > _SECONDS_BETWEEN_LOG_LINES:
            (task,) = self._bars.tasks
            self.say(f"{task.description}  {_pace(task)}")
            self._logged = time.monotonic()

    def say(self, message: str) -> None:
        self._console.print(printable(message), soft_wrap=True)
