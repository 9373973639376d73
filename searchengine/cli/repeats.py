"""Click keeps the last value of an option that is given twice, and drops the others unsaid."""

from collections import Counter

import click


def refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    """Raises for a second value of an option that takes one, in the command or its subcommand."""
    context = click.Context(command, resilient_parsing=True, ignore_unknown_options=True)
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if (
            count > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            raise click.UsageError(
                f"{option.opts[0]} takes one value, and was given {count} times: keep one, or use "
                "a command for each."
            )
    if isinstance(command, click.Group) and rest and rest[0] in command.commands:
        refuse_repeats(command.commands[rest[0]], rest[1:])
