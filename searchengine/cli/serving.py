"""`serve` and `demo`."""

import signal
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from searchengine.cli.common import index_option, open_index, options, say, showing_progress
from searchengine.cli.index_options import index_arguments, index_options
from searchengine.cli.summary import print_summary

if TYPE_CHECKING:
    from searchengine.pipeline.request import Summary
    from searchengine.web.server import Server

_server_options = options(
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="0 takes any free one.  [default: 8000, or the next that is free]",
    ),
    click.option(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="Any but loopback needs accounts, a password or --public.",
    ),
    click.option(
        "--password",
        envvar="SEARCHENGINE_PASSWORD",
        show_envvar=True,
        help="One password that grants everything.",
    ),
    click.option(
        "--allow-host",
        "names",
        multiple=True,
        metavar="NAME",
        help="Another name that people reach this machine by. Needs the same as --host.",
    ),
)


@click.command()
@index_options
@_server_options
@click.option(
    "--public", metavar="QUERY", help="Visitors with no account may search what QUERY finds."
)
@click.option(
    "--proxy",
    metavar="ADDRESS",
    help="The IP address of a reverse proxy, whose X-Forwarded-For and -Proto are believed.",
)
@click.option("--log", metavar="FILE", help="Log requests and changes there; - is stderr.")
@index_option
def serve(
    index_path: str | None,
    host: str,
    port: int | None,
    password: str | None,
    names: tuple[str, ...],
    public: str | None,
    proxy: str | None,
    log: str | None,
    **given: Any,
) -> None:
    """Search in a browser.

    With a FOLDER, its photos appear while they are indexed, and it is watched for changes.
    """
    from searchengine.web.server import listen
    from searchengine.web.service import start_log

    arguments, index = index_arguments(given), open_index(index_path)
    if not arguments:
        index.folder.require()
    if log:
        start_log(log)
    server = listen(index, host, port, password, names=names, public=public, proxy=proxy)
    _serve(server, lambda: _keep_indexed(index_path, arguments) if arguments else None)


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
    _serve(server, lambda: None)


def _serve(server: "Server", meanwhile: Callable[[], None]) -> None:
    """Until Ctrl-C, or SIGTERM, which interrupts the indexer in the same way but is no failure."""
    terminated = threading.Event()

    def terminate(*_: object) -> None:
        if not terminated.is_set():
            terminated.set()
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGTERM, terminate)
    try:
        with server.running():
            _announce(server)
            meanwhile()
            server.wait()
    except KeyboardInterrupt:
        if not terminated.is_set():
            raise
        say("Stopped.")
    finally:
        signal.signal(signal.SIGTERM, before)


def _announce(server: "Server") -> None:
    say(f"Open {server.url} in your browser. Ctrl-C stops the server.")
    gallery, index = server.site.gallery, server.site.index
    if gallery and index.folder.pointer.exists():
        say(gallery.summary(index.searcher))


def _keep_indexed(index_path: str | None, arguments: dict[str, Any]) -> None:
    from searchengine.pipeline.watching import keep_indexed

    def run(**options: Any) -> "Summary":
        with showing_progress(index_path) as index:
            return index.index(**options)

    def report(summary: "Summary") -> None:
        print_summary(opened, summary)
        say("Watching for changes.")

    opened = open_index(index_path)
    keep_indexed(opened.folder, run, arguments, report)
