"""`index`, `train` and `forget`."""

from typing import TYPE_CHECKING, Any

import click

from searchengine.cli.common import (
    command_line,
    index_option,
    open_index,
    printable,
    say,
    showing_progress,
)
from searchengine.cli.index_options import (
    index_arguments,
    index_options,
    recipe_option,
    workers_option,
)
from searchengine.cli.summary import print_summary
from searchengine.cli.training_options import training_options
from searchengine.text.numbers import counted

if TYPE_CHECKING:
    from searchengine.pipeline.preview import Preview
    from searchengine.text.dates import DateSpan

_ROWS_PREVIEWED, _UNMATCHED_SHOWN = 10, 5


@click.command()
@index_options
@click.option(
    "--tokens", multiple=True, metavar="FILE", help="Ready-made blobs, in place of photos."
)
@training_options
@click.option("--dry-run", is_flag=True, help="Show what would be read, and store nothing.")
@index_option
def index(index_path: str | None, dry_run: bool, **given: Any) -> None:
    """Read photos, learn their keywords and annotate the rest.

    Folders, tables and options are remembered, so a later run needs none and does only what has
    changed.
    """
    arguments = index_arguments(given)
    if dry_run:
        used = arguments.keys() & {"folders", "keywords", "table_options", "exclude"}
        return _print_preview(open_index(index_path).preview(**{k: arguments[k] for k in used}))
    with showing_progress(index_path) as opened:
        summary = opened.index(**arguments)
    print_summary(opened, summary)
    return say(f"Next: {command_line('serve', index_path)}")


@click.command()
@recipe_option
@training_options
@workers_option
@index_option
def train(index_path: str | None, **given: Any) -> None:
    """Learn again from the stored regions and the latest corrections.

    Options are remembered until you name a recipe.
    """
    with showing_progress(index_path) as opened:
        summary = opened.train(**index_arguments(given))
    print_summary(opened, summary)


@click.command()
@click.argument("paths", metavar="[FOLDER | TABLE]...", nargs=-1, type=click.Path())
@click.option("--exclude", multiple=True, metavar="PATTERN", help="An exclusion to lift.")
@index_option
def forget(index_path: str | None, paths: tuple[str, ...], exclude: tuple[str, ...]) -> None:
    """Take folders or tables out of the index. Photos and corrections stay."""
    if not paths and not exclude:
        raise click.UsageError("Name a folder or table to forget; `status` lists them.")
    with showing_progress(index_path) as opened:
        summary = opened.forget(paths, exclude=exclude)
    print_summary(opened, summary)


def _print_preview(preview: "Preview") -> None:
    lines = [f"Found {counted(preview.photos, 'photo')}."]
    for description, reading in preview.tables:
        lines += ["", reading.path, *(f"  {line}" for line in description)]
        lines.append(f"  {len(reading.matched):,} of {counted(reading.rows, 'row')} match a photo:")
        for path, row in reading.matched[:_ROWS_PREVIEWED]:
            keywords = "; ".join(keyword.text for keyword in row.keywords)
            record = [keywords, row.caption, row.date and _date(row.date)]
            lines.append(f"    {path}: {' | '.join(filter(None, record))}")
        for label, rows in (("no photo", reading.unmatched), ("several", reading.ambiguous)):
            shown = rows[:_UNMATCHED_SHOWN]
            lines += [f"  Line {row.line} matches {label}: {row.file}" for row in shown]
            if more := len(rows) - len(shown):
                lines.append(f"  … and {more:,} more that match {label}.")
    click.echo("\n".join(map(printable, lines)))
    say("This was a dry run; nothing was stored.")


def _date(date: "DateSpan") -> str:
    """As it was written, and as it was understood."""
    days = " to ".join(dict.fromkeys(str(day or "any time") for day in (date.first, date.last)))
    return date.text if date.text.startswith(days) else f"{date.text} ({days})"
