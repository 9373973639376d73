"""The few lines that end an index run."""

from typing import TYPE_CHECKING, Any

import click

from searchengine.cli.common import printable, say
from searchengine.text.numbers import counted

if TYPE_CHECKING:
    from searchengine.index import Index
    from searchengine.pipeline.request import Summary
    from searchengine.store.status import Status

_LISTED = 10
_FEW_TAGGED = 0.02
_LIGHTROOM = (
    "Few photos have keywords. Lightroom keeps them in its catalog until you select the photos and "
    "choose Metadata > Save Metadata to Files; a table can be given with --keywords."
)


def print_summary(index: "Index", summary: "Summary") -> None:
    status = index.status()
    for line in (_changes(summary), describe_contents(status), describe_scores(status.scores)):
        if line:
            click.echo(line)
    if status.skipped:
        say(f"Skipped {counted(len(status.skipped), 'file')}:")
        _say_some(
            [f"  {file['path']}: {file['reason']}" for file in status.skipped], "`status` lists all"
        )
    _say_some(list(dict.fromkeys([*status.notes, *summary.notes])), "notes like these")
    if summary.added and status.tagged <= _FEW_TAGGED * status.photos:
        say(_LIGHTROOM)


def describe_contents(status: "Status") -> str:
    return (
        f"{counted(status.photos, 'photo')}, {status.tagged:,} with keywords or a caption; "
        f"{counted(status.words, 'word')}, {status.predicted_words:,} predicted."
    )


def describe_scores(scores: dict[str, Any]) -> str:
    if "f1" not in scores:
        return printable(scores.get("statement", ""))
    return (
        f"On {counted(scores['photos'], 'held-out photo')}: F1 {scores['f1']:.2f} with five words "
        f"a photo, mean average precision {scores['map']:.2f}."
    )


def _changes(summary: "Summary") -> str:
    counts = {name: getattr(summary, name) for name in ("added", "changed", "moved", "removed")}
    done = [f"{count:,} {name}" for name, count in counts.items() if count]
    done += ["model trained"] * summary.trained
    pace = f"{summary.analysed / summary.seconds:,.1f} photos a second on {summary.device}"
    rate = f" ({pace})" if summary.analysed else ""
    return f"Done in {summary.seconds:,.1f} s{rate}: {', '.join(done) or 'no photo has changed'}."


def _say_some(lines: list[str], rest: str) -> None:
    for line in lines[:_LISTED]:
        say(line)
    if len(lines) > _LISTED:
        say(f"  and {len(lines) - _LISTED:,} more ({rest})")
