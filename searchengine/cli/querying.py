"""`annotate` and `sql`."""

import sys
from typing import TYPE_CHECKING

import click

from searchengine.cli.common import (
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
    showing_progress,
)

if TYPE_CHECKING:
    from searchengine.store.queries import Table


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=click.Path())
@click.option("--masks", metavar="DIR", help="Write STEM.png here; a pixel is its region's number.")
@json_option
@index_option
def annotate(
    images: tuple[str, ...], masks: str | None, as_json: bool, index_path: str | None
) -> None:
    """Give words to any photos, and name their regions."""
    from searchengine.search.annotating import Unreadable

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
        from searchengine.collection.tables.spreadsheet_text import csv_lines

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
