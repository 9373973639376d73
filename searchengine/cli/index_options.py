"""The options of an index run, which `index` and `serve` share."""

from typing import Any

import click

from searchengine.cli.common import options
from searchengine.cli.table_options import TABLE_OPTIONS
from searchengine.cli.training_options import training_arguments
from searchengine.recipes import RECIPES

recipe_option = click.option(
    "--recipe", type=click.Choice(list(RECIPES)), help="How to see photos and learn words."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]"
)

index_options = options(
    click.argument("folders", metavar="[FOLDER]...", nargs=-1, type=click.Path()),
    click.option(
        "--keywords",
        multiple=True,
        metavar="FILE",
        type=click.Path(),
        help="A CSV, TSV or xlsx table of keywords or captions.",
    ),
    recipe_option,
    click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out these names."),
    click.option(
        "--folder-keywords/--no-folder-keywords",
        default=None,
        help="Take folder names as keywords.",
    ),
    click.option("--language", metavar="CODE", help="The language of captions.  [default: en]"),
    click.option(
        "--open-vocabulary/--no-open-vocabulary",
        default=None,
        help="Search by any words too.  [default: on]",
    ),
    click.option(
        "--word-list",
        metavar="FILE",
        type=click.Path(),
        help="Words to propose where there are too few keywords.",
    ),
    click.option("--model-folder", metavar="DIR", help="Read the model from here; no download."),
    workers_option,
    click.option("--scheduler", metavar="ADDRESS", help="Analyse photos on a Dask cluster."),
    *(
        click.option(flag, name, **{"metavar": "NAME", **details})
        for name, (flag, details) in TABLE_OPTIONS.items()
    ),
)


def index_arguments(given: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as arguments of `Index.index`."""
    chosen = {name: value for name, value in given.items() if value is not None and value != ()}
    if table := {name: chosen.pop(name) for name in TABLE_OPTIONS if name in chosen}:
        from searchengine.collection.tables import TableOptions

        if "keywords" not in chosen:
            flag = TABLE_OPTIONS[next(iter(table))][0]
            raise click.UsageError(f"{flag} describes a table; name that with --keywords.")
        chosen["table_options"] = TableOptions(**table)
    return training_arguments(chosen)
