"""`corrections`: list, export and import what people have corrected."""

from pathlib import Path

import click

from searchengine.cli.common import (
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
)
from searchengine.text.numbers import counted


@click.group()
def corrections() -> None:
    """List, export or import people's corrections."""


@corrections.command("list")
@json_option
@index_option
def list_corrections(as_json: bool, index_path: str | None) -> None:
    """List those in force, newest first."""
    rows = open_index(index_path).corrections.in_force()
    if as_json:
        return print_json(rows)
    for row in rows:
        about = f"{row['path'] or row['value']}{' (photo is gone)' * row['photo_is_gone']}"
        click.echo(printable(f"{row['made_at'][:10]}  {row['action']:<8}{row['word']}  {about}"))
    return say(f"{counted(len(rows), 'correction')}.")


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
