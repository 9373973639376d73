"""`corrections`: list, undo, export and import what people have corrected."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

from searchengine.cli.common import (
    command_line,
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
)
from searchengine.text.numbers import counted

_RULES_SHOWN = 20
"""A step with more, such as an imported thesaurus, is one line."""


@click.group()
def corrections() -> None:
    """List, undo, export or import people's corrections."""


@corrections.command("list")
@click.option("--author", metavar="NAME", help="Only this person's.")
@json_option
@index_option
def list_corrections(author: str | None, as_json: bool, index_path: str | None) -> None:
    """List those in force, newest first."""
    rows = open_index(index_path).corrections.in_force(author)
    if as_json:
        return print_json(rows)
    for _, batch in groupby(rows, key=itemgetter("batch")):
        first = (step := list(batch))[0]
        is_thesaurus = len(step) > _RULES_SHOWN and not first["path"]
        lines = [counted(len(step), "rule")] if is_thesaurus else map(_described, step)
        for line in lines:
            signature = f"  ({first['author']})" if first["author"] else ""
            click.echo(printable(f"{first['made_at'][:10]}  {line}{signature}"))
    return say(f"{counted(len(rows), 'correction')}.")


def _described(row: dict[str, Any]) -> str:
    parts = (row["word"], row["path"] or row["value"], "(photo is gone)" * row["photo_is_gone"])
    return f"{row['action']:<9}{'  '.join(filter(None, parts))}"


@corrections.command("undo")
@click.argument("batch", required=False)
@click.option("--author", metavar="NAME", help="Undo all of this person's work.")
@index_option
def undo_corrections(batch: str | None, author: str | None, index_path: str | None) -> None:
    """Take back a step, by default the latest. `list --json` gives each one's BATCH."""
    if batch and author:
        raise click.UsageError("Give either BATCH or --author.")
    made = open_index(index_path).corrections
    if author is None:
        return say(f"Undid {made.undo(batch)}.")
    command = command_line(f"corrections undo {made.undo_all(author)}", index_path)
    return say(f"Undid the work of {author}; `{command}` brings it back.")


@corrections.command("export")
@index_option
def export_corrections(index_path: str | None) -> None:
    """Print them all as JSON lines."""
    click.echo(open_index(index_path).corrections.export(), nl=False)


@corrections.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@index_option
def import_corrections(file: Path, index_path: str | None) -> None:
    """Add those of an export or a backup. Importing twice does no harm."""
    added = open_index(index_path).corrections.merge(file.read_bytes())
    say(f"Imported {counted(added, 'correction')}.")
