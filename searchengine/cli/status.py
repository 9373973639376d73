"""`status` and `check`."""

import click

from searchengine.cli.common import (
    command_line,
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
    showing_progress,
)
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
    if state.corrections_backup:
        lines.append(("Backup", state.corrections_backup))
    for source in state.sources:
        lines.append(
            (source["kind"].title(), source["path"] + " (missing)" * (not source["available"]))
        )
    lines += [("Excluded", pattern) for pattern in state.settings.get("exclude", [])]
    lines += [("Skipped", f"{file['path']}: {file['reason']}") for file in state.skipped]
    lines += [("Problem", problem) for problem in state.problems]
    lines += [("Note", note) for note in [*state.notes, state.offer] if note]
    return click.echo("\n".join(f"{label:<12} {printable(text)}" for label, text in lines))


@click.command()
@click.option("--repair", is_flag=True, help="Rebuild whatever can be rebuilt.")
@json_option
@index_option
def check(repair: bool, as_json: bool, index_path: str | None) -> None:
    """Read every file of the index for damage. The exit status is 1 if any is left."""
    with showing_progress(index_path) as index:
        report = index.check(repair=repair)
    if as_json:
        print_json(report)
    else:
        lines = [f"Repaired: {fault}" for fault in report.repaired]
        lines += report.damaged or ["The index is whole."]
        click.echo("\n".join(map(printable, lines)))
        for note in report.notes:
            say(note)
    if report.damaged:
        if not repair:
            say(f"Next: {command_line('check --repair', index_path)}")
        raise click.exceptions.Exit(1)
