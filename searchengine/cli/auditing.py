"""`audit`: the keywords that are probably wrong, and those that are probably missing."""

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


@click.command()
@click.option(
    "--limit", type=click.IntRange(min=0), default=50, show_default=True, help="Of each kind."
)
@json_option
@index_option
def audit(limit: int, as_json: bool, index_path: str | None) -> None:
    """List the keywords that are probably wrong or missing.

    The likeliest mistakes come first. The percentage is the probability that the photo shows the
    word. Confirming or rejecting a word, or marking the photo done, takes it off the list.
    """
    index = open_index(index_path)
    found = index.audit(limit)
    if as_json:
        return print_json(found)
    for kind, findings in (("wrong", found.wrong), ("missing", found.missing)):
        for each in findings:
            click.echo(printable(f"{kind:<8}{each.probability:>5.0%}  {each.word}  {each.path}"))
    if index.snapshot.manifest.run_id is None:
        return say("There is no model to audit with yet; keyword more photos and index again.")
    return say(
        f"{counted(len(found.wrong), 'keyword')} probably wrong, and "
        f"{len(found.missing):,} probably missing."
    )
