"""Lays out the charts, in the units of their SVG. templates/parts/chart.html draws them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flask import url_for

from searchengine.text.numbers import counted
from searchengine.web.formatting import percent

Rows = Sequence[Mapping[str, Any]]

_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 18, 14, 44
_LETTER, _LINE = 6.2, 14
_MAX_LABELS = 45


class Axis(NamedTuple):
    title: str
    ticks: Sequence[float] = (0, 0.25, 0.5, 0.75, 1)
    style: str = ".0%"

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Line(NamedTuple):
    name: str
    points: str


@dataclass
class Dot:
    x: float
    y: float
    title: str
    radius: float = 4
    tone: str = ""
    link: str = ""
    label: str = ""
    side: int = 1
    """Where the label goes: 1 is right and -1 left."""


@dataclass
class Chart:
    title: str
    x: Axis
    y: Axis
    width: int = 400
    height: int = 290
    has_diagonal: bool = False
    lines: list[Line] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)

    def across(self, value: float) -> float:
        return round(_LEFT + self.x.share(value) * (self.width - _LEFT - _RIGHT), 1)

    def down(self, value: float) -> float:
        return round(_TOP + (1 - self.y.share(value)) * (self.height - _TOP - _BOTTOM), 1)

    def add_line(self, name: str, rows: Rows, x: str, y: str) -> None:
        points = (f"{self.across(row[x])},{self.down(row[y])}" for row in rows)
        self.lines.append(Line(name, " ".join(points)))

    def add_dot(self, x: float, y: float, title: str, **looks: Any) -> Dot:
        self.dots.append(Dot(self.across(x), self.down(y), title, **looks))
        return self.dots[-1]


def word_scatter(words: Rows) -> Chart:
    """The papers' figure: a point a word. `words` come with the best supported first."""
    chart = Chart("Recall against precision", Axis("Recall"), Axis("Precision"), 760, 480)
    most = max((word["support"] for word in words), default=1)
    for word in words:
        figures = f"precision {percent(word['precision'])}, recall {percent(word['recall'])}"
        chart.add_dot(
            word["recall"],
            word["precision"],
            f"{word['word']}: {figures}, on {counted(word['support'], 'photo')}",
            radius=round(2.5 + 8 * math.sqrt(word["support"] / most), 1),
            tone="" if word["good"] else "faint",
            link=url_for("words.word", word=word["word"]),
        )
    _label_where_there_is_room(chart, (word["word"] for word in words))
    return chart


def word_curve(word: Mapping[str, Any]) -> Chart | None:
    if not word["curve"]:
        return None
    chart = Chart(f"Precision and recall of {word['word']}", Axis("Recall"), Axis("Precision"))
    points = [word["curve"][0] | {"recall": 0}, *word["curve"], *([word] if word["recall"] else [])]
    points.sort(key=lambda point: (point["recall"], -point["precision"]))
    chart.add_line("", points, "recall", "precision")
    if word["recall"]:
        chart.add_dot(word["recall"], word["precision"], "At the cut-off", radius=5)
    return chart


def threshold_sweep(sweep: Rows) -> Chart:
    chart = Chart("Threshold sweep", Axis("Threshold"), Axis("Mean over words"))
    for name, column in (("Precision", "precision"), ("Recall", "recall"), ("F1", "f1")):
        chart.add_line(name, sweep, "threshold", column)
    return chart


def calibration(tenths: Rows) -> Chart:
    chart = Chart(
        "Calibration", Axis("Probability given"), Axis("Were keywords"), has_diagonal=True
    )
    chart.add_line("", tenths, "probability", "share_right")
    for row in tenths:
        stated, right = row["probability"], row["share_right"]
        title = (
            f"{counted(row['predictions'], 'prediction')} near {percent(stated)}: {percent(right)}"
        )
        chart.add_dot(stated, right, f"{title} were keywords")
    return chart


def convergence(iterations: Rows) -> Chart | None:
    if not iterations:
        return None
    last = max(row["iteration"] for row in iterations)
    steps = Axis("Iteration", _ticks(0, max(last, 1), least_step=1), ".0f")
    likelihoods = [row["log_likelihood"] for row in iterations]
    scale, unit = (1000, ", thousands") if -min(likelihoods) >= 10_000 else (1, "")
    ticks = _ticks(min(likelihoods) / scale, max(likelihoods) / scale, least_step=0.01)
    chart = Chart("EM convergence", steps, Axis(f"Log-likelihood{unit}", ticks, "g"))
    codebooks = sorted({row["codebook"] for row in iterations})
    for codebook in codebooks:
        own = [row for row in iterations if row["codebook"] == codebook]
        scaled = [{"x": row["iteration"], "y": row["log_likelihood"] / scale} for row in own]
        chart.add_line(f"Codebook {codebook}" if len(codebooks) > 1 else "", scaled, "x", "y")
        chart.add_dot(**scaled[-1], title=f"Ends at {own[-1]['log_likelihood']:,.1f}")
    return chart


def _ticks(low: float, high: float, least_step: float) -> list[float]:
    """About five round numbers that span the range."""
    rough = max((high - low) / 5, least_step)
    magnitude = 10 ** math.floor(math.log10(rough))
    step = next(magnitude * n for n in (1, 2, 5, 10) if magnitude * n >= rough)
    first = math.floor(low / step)
    return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _label_where_there_is_room(chart: Chart, names: Iterable[str]) -> None:
    """A label goes beside its point, where it covers no other label and no labelled point."""
    taken: list[tuple[float, float, float]] = []

    def is_free(left: float, right: float, y: float) -> bool:
        return not any(
            left < end and start < right and abs(y - at) < _LINE for start, end, at in taken
        )

    for dot, name in zip(chart.dots, names, strict=True):
        reach = dot.radius + 4 + _LETTER * len(name)
        for side, left, right in ((1, -dot.radius, reach), (-1, -reach, dot.radius)):
            left, right = dot.x + left, dot.x + right
            if left > _LEFT - 12 and right < chart.width and is_free(left, right, dot.y):
                dot.label, dot.side = name, side
                taken.append((left, right, dot.y))
                break
        if len(taken) == _MAX_LABELS:
            return
