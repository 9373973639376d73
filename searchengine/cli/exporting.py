"""`export`: the words as a table, or as XMP sidecars."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from searchengine.cli.common import index_option, open_index, printable, say, showing_progress
from searchengine.text.numbers import counted

if TYPE_CHECKING:
    from searchengine.export.sidecars import SidecarReport
    from searchengine.export.tables import TableExport

_PROBLEMS_SHOWN = 20


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@click.option("--by-photo", is_flag=True, help="A row a photo: its keywords, added and removed.")
@click.option("--changed", is_flag=True, help="Only photos changed since the last --by-photo.")
@click.option("--sidecars-beside", is_flag=True, help="Write XMP sidecars beside the photos.")
@click.option(
    "--sidecars-in",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write XMP sidecars in DIR, in folders like the photos' own.",
)
@click.option("--predictions", is_flag=True, help="Give sidecars likely predictions too, marked.")
@click.option("--table-keywords", is_flag=True, help="Give sidecars the keywords from tables too.")
@click.option(
    "--min-probability",
    type=click.FloatRange(0, 1),
    help="Leave out predictions below this.  [default: 0.8 in sidecars]",
)
@click.option("--take-back", is_flag=True, help="Remove all that exports added to the sidecars.")
@click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
@index_option
def export(
    file: Path | None,
    overwrite: bool,
    by_photo: bool,
    changed: bool,
    sidecars_beside: bool,
    sidecars_in: Path | None,
    min_probability: float | None,
    index_path: str | None,
    dry_run: bool,
    **sidecar_flags: bool,
) -> None:
    """Write the words as a table, or as XMP sidecars.

    FILE ends in .csv, .xlsx or .parquet; without it, CSV goes to stdout. A table has a row for
    every keyword and prediction that a search finds, or with --by-photo a row for every photo.
    Sidecars get the words that people confirmed, and keep all that they held. Photos are never
    changed.
    """
    chosen = [f"--{name.replace('_', '-')}" for name, value in sidecar_flags.items() if value]
    if sum(map(bool, (file, sidecars_beside, sidecars_in))) > 1:
        raise click.UsageError("Choose one of FILE, --sidecars-beside and --sidecars-in.")
    if not (sidecars_beside or sidecars_in):
        if chosen:
            raise click.UsageError(
                f"{chosen[0]} is for sidecars: say where they go with --sidecars-beside or "
                "--sidecars-in DIR."
            )
        from searchengine.export.tables import TableExport

        table = TableExport(min_probability or 0, overwrite, dry_run, by_photo, changed)
        return _export_table(index_path, file, table)
    if by_photo or changed:
        raise click.UsageError("--by-photo and --changed are for tables, not sidecars.")
    if sidecar_flags["take_back"] and len(chosen) > 1:
        raise click.UsageError("--take-back adds nothing: leave out the options that choose words.")
    if min_probability is not None and not sidecar_flags["predictions"]:
        raise click.UsageError("--min-probability chooses among predictions: add --predictions.")
    with showing_progress(index_path) as index:
        least = {} if min_probability is None else {"min_probability": min_probability}
        report = index.export_sidecars(sidecars_in, dry_run=dry_run, **least, **sidecar_flags)
    return _show(report, dry_run, asked_for_more=bool(chosen))


def _export_table(index_path: str | None, file: Path | None, options: "TableExport") -> None:
    from searchengine.export.tables import table_lines, write_table

    snapshot = open_index(index_path).snapshot
    if file:
        rows = write_table(snapshot, file, options)
        say(f"{'Would write' if options.dry_run else 'Wrote'} {counted(rows, 'row')} to {file}.")
    else:
        sys.stdout.buffer.writelines(line.encode() for line in table_lines(snapshot, options))


def _show(report: "SidecarReport", dry_run: bool, asked_for_more: bool) -> None:
    for change in report.changes:
        words = [*(f"+{word}" for word in change.added), *(f"-{word}" for word in change.removed)]
        click.echo(printable(f"{change.action}  {change.path}  {', '.join(words)}"))
    actions = Counter(change.action for change in report.changes)
    done = [
        f"{f'would {action}' if dry_run else f'{action}d'} {counted(count, 'sidecar')}"
        for action, count in actions.items()
    ]
    if done:
        say(f"{', '.join(done).capitalize()}.")
    elif not report.problems:
        more = " They get confirmed words; --predictions and --table-keywords add others."
        say("No sidecar needs changing." + ("" if asked_for_more else more))
    if report.unseen_by_lightroom:
        say(
            "Lightroom reads only NAME.xmp beside a RAW file, so it will not see the words of "
            f"{counted(report.unseen_by_lightroom, 'photo')}; docs/export.md has a way round that."
        )
    for problem in report.problems[:_PROBLEMS_SHOWN]:
        say(f"Left alone: {problem}")
    if report.problems:
        raise click.ClickException(f"{counted(len(report.problems), 'file')} could not be done.")
