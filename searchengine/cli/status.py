"""`status`."""

import click

from searchengine.cli.common import index_option, json_option, open_index, print_json, printable
from searchengine.cli.summary import describe_contents, describe_scores


@click.command()
@json_option
@index_option
def status(as_json: bool, index_path: str | None) -> None:
    """Show what the index holds, what was skipped, and any run under way."""
    state = open_index(index_path).status()
    if as_json:
        return print_json(state)
    lines = [("Index", state.path)]
    if state.activity:
        done, total = state.activity["done"], state.activity["total"]
        lines.append(
            ("Running", state.activity["stage"] + (f", {done:,} of {total:,}" if total else ""))
        )
    if state.published_at:
        training = "".join(
            f", {name} {value}" for name, value in state.settings["training"].items()
        )
        lines += [
            ("Published", state.published_at.replace("T", " ")),
            ("Recipe", state.settings["recipe"] + training),
            ("Holds", describe_contents(state)),
            ("Scores", describe_scores(state.scores) or "No model yet."),
            ("Corrections", f"{state.corrections:,}"),
        ]
    for source in state.sources:
        lines.append(
            (source["kind"].title(), source["path"] + " (missing)" * (not source["available"]))
        )
    lines += [("Excluded", pattern) for pattern in state.settings.get("exclude", [])]
    lines += [("Skipped", f"{file['path']}: {file['reason']}") for file in state.skipped]
    lines += [("Problem", problem) for problem in state.problems]
    lines += [("Note", note) for note in state.notes]
    return click.echo("\n".join(f"{label:<12} {printable(text)}" for label, text in lines))
