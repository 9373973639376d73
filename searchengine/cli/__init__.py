"""The command line. Results go to stdout; progress and messages to stderr."""

from typing import Any

import click

from searchengine.cli import (
    auditing,
    correcting,
    evaluating,
    exporting,
    indexing,
    querying,
    searching,
    serving,
    status,
    users,
    words,
)
from searchengine.cli.repeats import refuse_repeats
from searchengine.errors import SearchEngineError


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        refuse_repeats(self, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when, say, `head` has read enough.
        except (SearchEngineError, OSError) as error:
            raise click.ClickException(str(error)) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="searchengine")
def main() -> None:
    """Search all your photos by the keywords that you gave some of them.

    Start with `searchengine demo`, or `searchengine serve FOLDER` for your own photos.
    """


for _command in (
    serving.demo,
    indexing.index,
    serving.serve,
    users.users,
    searching.search,
    querying.annotate,
    indexing.train,
    evaluating.evaluate,
    querying.sql,
    exporting.export,
    correcting.corrections,
    words.words,
    auditing.audit,
    status.status,
    status.check,
    indexing.forget,
):
    main.add_command(_command)
