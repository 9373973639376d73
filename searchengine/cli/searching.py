"""`search`."""

from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from searchengine.search.results import Match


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
