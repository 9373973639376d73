"""`serve` and `demo`."""

import threading
import time
from typing import TYPE_CHECKING, Any

import click

from searchengine.cli.common import index_option, open_index, options, say, showing_progress
from searchengine.cli.index_options import index_arguments, index_options
from searchengine.cli.summary import print_summary
from searchengine.errors import SearchEngineError

if TYPE_CHECKING:
    from searchengine.web.server import Server

_BUSY_SECONDS = 5

_server_options = options(
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="0 takes any free one.  [default: 8000, or the next that is free]",
    ),
    click.option(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="Any but loopback needs a password."
    ),
    click.option(
        "--password",
        envvar="SEARCHENGINE_PASSWORD",
        show_envvar=True,
        help="Asked of every visitor.",
    ),
    click.option(
        "--allow-host",
        "names",
        multiple=True,
        metavar="NAME",
        help="Another name that visitors reach this machine by. Needs a password.",
    ),
)


@click.command()
@index_options
@_server_options
@index_option
def serve(
    index_path: str | None,
    host: str,
    port: int | None,
    password: str | None,
    names: tuple[str, ...],
    **given: Any,
) -> None:
    """Search in a browser.

    With a FOLDER, its photos appear while they are indexed, and it is watched for changes.
    """
    from searchengine.web.server import listen

    arguments, index = index_arguments(given), open_index(index_path)
    if not arguments:
        index.folder.require()
    server = listen(index, host, port, password, names=names)
    _announce(server)
    if not arguments:
        return server.run()
    threading.Thread(target=server.run, daemon=True).start()
    return _keep_indexed(index_path, arguments)


@click.command()
@_server_options
@click.option("--index", "index_path", metavar="DIR", help="[default: a folder of the demo's own]")
def demo(index_path: str | None, **address: Any) -> None:
    """Compose, index and serve a sample collection."""
    from searchengine.demo import NOTICE, index_demo
    from searchengine.store.layout import data_folder
    from searchengine.web.server import listen

    index_path = index_path or str(data_folder() / "demo")
    server = listen(open_index(index_path), **address, notice=NOTICE)
    say(NOTICE)
    with showing_progress(index_path) as index:
        summary = index_demo(index)
    print_summary(index, summary)
    _announce(server)
    server.run()


def _announce(server: "Server") -> None:
    say(f"Open {server.url} in your browser. Ctrl-C stops the server.")


def _keep_indexed(index_path: str | None, arguments: dict[str, Any]) -> None:
    from searchengine.pipeline.watching import changes

    with showing_progress(index_path) as index:
        summary = index.index(**arguments, live=True)
    print_summary(index, summary)
    say("Watching for changes.")
    again = {name: arguments[name] for name in arguments.keys() & {"workers", "scheduler"}}
    notes = summary.notes
    for _ in changes(index.status()):
        notes = _index_again(index_path, again, notes)


def _index_again(index_path: str | None, arguments: dict[str, Any], said: list[str]) -> list[str]:
    """Speaks only of what is new, and returns the notes that now hold."""
    from searchengine.store.lock import IndexBusyError

    while True:
        try:
            with showing_progress(index_path) as index:
                summary = index.index(**arguments, live=True)
        except IndexBusyError:
            time.sleep(_BUSY_SECONDS)
            continue
        except SearchEngineError as error:
            say(str(error))
            return said
        counts = (summary.added, summary.changed, summary.moved, summary.removed, summary.trained)
        if any(counts) or not set(summary.notes) <= set(said):
            print_summary(index, summary)
        return summary.notes
