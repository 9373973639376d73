"""What the commands share: `--index`, `--json`, and ways to print."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from searchengine.index import Index

Command = Callable[..., Any]

index_option = click.option(
    "--index",
    "index_path",
    metavar="DIR",
    help="The index folder.  [default: $SEARCHENGINE_INDEX, else your data folder]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def open_index(path: str | None) -> "Index":
    from searchengine.index import Index

    return Index(path)


@contextmanager
def showing_progress(path: str | None) -> Iterator["Index"]:
    """The index, with its progress shown on stderr."""
    from searchengine.cli.progress import TerminalProgress
    from searchengine.index import Index

    with TerminalProgress() as progress:
        yield Index(path, progress)


def printable(text: object) -> str:
    """Names and keywords may hold control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], str(text))


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def print_json(content: Any) -> None:
    click.echo(json.dumps(content, default=_for_json))


def _for_json(value: object) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def command_line(command: str, index_path: str | None) -> str:
    """A command for the user to type next, on the same index."""
    return f"searchengine {command}" + (f" --index {shlex.quote(index_path)}" if index_path else "")
