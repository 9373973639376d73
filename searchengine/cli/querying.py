"""`search`, `annotate`, `sql` and `status`: the commands that only read."""

import sys
from typing import TYPE_CHECKING

import click

from searchengine.cli.common import (
    counted,
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
    showing_progress,
)
from searchengine.cli.summary import describe_contents, describe_scores

if TYPE_CHECKING:
    from searchengine.search.results import Match
    from searchengine.store.queries import Table


class _SearchCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # In a query, `-horse` means "without horses"; a space in front hides it from click.
        negations = [
            a for a in args if a.startswith("-") and a[1:2] not in "-0123456789" and a != "-h"
        ]
        return super().parse_args(ctx, [f" {arg}" if arg in negations else arg for arg in args])


@click.command(cls=_SearchCommand)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="Results to show.",
)
@click.option(
    "--offset", type=click.IntRange(0), default=0, metavar="N", help="Results to pass over."
)
@click.option(
    "--min-probability",
    type=click.FloatRange(0, 1),
    metavar="P",
    help="In place of each word's cut-off.",
)
@json_option
@index_option
def search(
    query: tuple[str, ...],
    limit: int,
    offset: int,
    min_probability: float | None,
    as_json: bool,
    index_path: str | None,
) -> None:
    """Find photos by keyword, best first.

    \b
    searchengine search tiger grass
    searchengine search '(boat OR ship) -people is:untagged'
    searchengine search 'sky:top date:2019..2021'
    """
    index = open_index(index_path)
    found = index.search(" ".join(query), limit, offset, min_probability)
    if as_json:
        return print_json(found)
    for result in found.results:
        why = ", ".join(map(_describe_match, result.matches))
        sure = f"{result.probability:4.2f}" if all(m.calibrated for m in result.matches) else "   -"
        click.echo(f"{sure}  {printable(result.path)}  {printable(why)}".rstrip())
    for each in found.reading:
        if each.read_as == "description":
            say(f"Read as a description: {each.text}")
    for note in found.notes:
        say(note)
    if found.suggestions:
        say(f"Try: {' | '.join(found.suggestions)}")
    if any(r.read_as == "unknown" for r in found.reading) and index.searcher.could_have_text_model:
        say("To search by any word or description: `searchengine index --open-vocabulary`.")
    shown = f"{len(found.results):,} of " if len(found.results) < found.total else ""
    return say(f"{shown}{counted(found.total, 'photo')}.")


def _describe_match(match: "Match") -> str:
    return f"{match.word} ({match.source})"


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=click.Path())
@click.option("--masks", metavar="DIR", help="Write STEM.png here; a pixel is its region's number.")
@json_option
@index_option
def annotate(
    images: tuple[str, ...], masks: str | None, as_json: bool, index_path: str | None
) -> None:
    """Give words to any photos, and name their regions."""
    from searchengine.annotating import Unreadable

    with showing_progress(index_path) as index:
        photos = index.annotate(images, masks)
    failed = False
    for photo in photos:
        if isinstance(photo, Unreadable):
            say(f"{photo.path}: {photo.reason}")
            failed = True
        elif as_json:
            print_json(photo)
        else:
            words = ", ".join(
                f"{each.word} {each.probability:.0%}" if each.calibrated else each.word
                for each in photo.words
            )
            regions = ", ".join(f"{each.region} {each.word or '?'}" for each in photo.regions)
            for line in (photo.path, f"  words:   {words}", f"  regions: {regions}"):
                click.echo(printable(line))
    sys.exit(failed)


@click.command()
@click.argument("query")
@click.option(
    "--csv", "as_csv", is_flag=True, help="Print CSV that is safe to open in a spreadsheet."
)
@json_option
@index_option
def sql(query: str, as_csv: bool, as_json: bool, index_path: str | None) -> None:
    """Query the index in DuckDB's SQL. Start with "SHOW TABLES"."""
    table = open_index(index_path).sql(query)
    if as_json:
        print_json([dict(zip(table.columns, row, strict=True)) for row in table.rows])
    elif as_csv:
        from searchengine.collection.spreadsheet_text import csv_lines

        sys.stdout.buffer.writelines(line.encode() for line in csv_lines(table.columns, table.rows))
    else:
        _print_table(table)


def _print_table(table: "Table") -> None:
    """Aligned, and never cut short: the rest of a path is what one was looking for."""

    def show(cell: object) -> str:
        return (
            "NULL"
            if cell is None
            else f"{cell:.6g}"
            if isinstance(cell, float)
            else printable(cell)
        )

    lines = [list(map(show, row)) for row in (table.columns, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    click.echo("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))


@click.command()
@json_option
@index_option
def status(as_json: bool, index_path: str | None) -> None:
    """Show what the index holds, what was skipped, and any run under way."""
    state = open_index(index_path).status()
    if as_json:
        return print_json(state)
    lines = [("Index", state.path)]
    if state.activity:
        done, total = state.activity["done"], state.activity["total"]
        lines.append(
            ("Running", state.activity["stage"] + (f", {done:,} of {total:,}" if total else ""))
        )
    if state.published_at:
        training = "".join(
            f", {name} {value}" for name, value in state.settings["training"].items()
        )
        lines += [
            ("Published", state.published_at.replace("T", " ")),
            ("Recipe", state.settings["recipe"] + training),
            ("Holds", describe_contents(state)),
            ("Scores", describe_scores(state.scores) or "No model yet."),
            ("Corrections", f"{state.corrections:,}"),
        ]
    for source in state.sources:
        lines.append(
            (source["kind"].title(), source["path"] + " (missing)" * (not source["available"]))
        )
    lines += [("Excluded", pattern) for pattern in state.settings.get("exclude", [])]
    lines += [("Skipped", f"{file['path']}: {file['reason']}") for file in state.skipped]
    lines += [("Note", note) for note in state.notes]
    return click.echo("\n".join(f"{label:<12} {printable(text)}" for label, text in lines))
