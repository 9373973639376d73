"""`search`."""

import re
from typing import TYPE_CHECKING, get_args

import click

from searchengine.cli.common import (
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
)
from searchengine.search.results import Match, Sort
from searchengine.text.numbers import counted

if TYPE_CHECKING:
    from searchengine.search.searcher import Searcher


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
@click.option(
    "--sort",
    type=click.Choice(get_args(Sort)),
    default="relevance",
    show_default=True,
    help="`date` puts the oldest first; `name` goes by the file's name.",
)
@click.option("--facets", is_flag=True, help="List the common values of fields among the results.")
@json_option
@index_option
def search(
    query: tuple[str, ...],
    limit: int,
    offset: int,
    min_probability: float | None,
    sort: Sort,
    facets: bool,
    as_json: bool,
    index_path: str | None,
) -> None:
    """Find photos by keyword, description or anything in their records, best first.

    \b
    searchengine search tiger grass
    searchengine search '(boat OR ship) -people is:untagged'
    searchengine search 'sky:top date:2019..2021'
    searchengine search Kendal in the 1960s rights:cleared --sort date
    """
    searcher, text = open_index(index_path).searcher, _joined(query)
    if facets:
        return _print_facets(searcher, text, min_probability, as_json)
    found = searcher.search(text, limit, offset, min_probability, sort)
    if as_json:
        return print_json(found)
    for result in found.results:
        why = ", ".join(map(_describe_match, result.matches))
        # Only people's words are certain.
        rounded = result.probability if result.probability == 1 else min(result.probability, 0.99)
        sure = f"{rounded:4.2f}" if all(m.calibrated for m in result.matches) else "   -"
        click.echo(f"{sure}  {printable(result.path)}  {printable(why)}".rstrip())
    for each in found.reading:
        if each.read_as == "description":
            say(f"Read as a description: {each.text}")
    for note in found.notes:
        say(note)
    if found.suggestions:
        say(f"Try: {' | '.join(found.suggestions)}")
    unknown = [r for r in found.reading if r.read_as == "unknown" and not re.search(r"\d", r.text)]
    if searcher.could_have_text_model and unknown:
        say("To search by any word or description: `searchengine index --open-vocabulary`.")
    shown = f"{len(found.results):,} of " if len(found.results) < found.total else ""
    return say(f"{shown}{counted(found.total, 'photo')}.")


def _joined(arguments: tuple[str, ...]) -> str:
    """The shell takes the quotes from `bear rights:"not cleared"`. One argument is a query."""
    if len(arguments) == 1:
        return arguments[0]
    return " ".join(re.sub(r'^( ?-?\w+:)(\w[^":()]* [^":()]*)$', r'\1"\2"', a) for a in arguments)


def _print_facets(
    searcher: "Searcher", query: str, min_probability: float | None, as_json: bool
) -> None:
    from searchengine.search.facets import facets

    found = facets(searcher, query, min_probability)
    if as_json:
        return print_json({"facets": found})
    for value in (value for facet in found for value in facet.values):
        click.echo(f"{value.photos:>9,}  {printable(value.query)}")
    return None


def _describe_match(match: Match) -> str:
    source = "file name" if match.field == "file" else match.field or match.source
    return f"{match.word} ({source if match.passes else 'under the cut-off'})"
