"""`words`: merge, nest, import and export the vocabulary, and find what needs tidying."""

from pathlib import Path
from typing import get_args

import click

from searchengine.cli.common import (
    command_line,
    index_option,
    json_option,
    open_index,
    print_json,
    printable,
    say,
)
from searchengine.text.numbers import counted
from searchengine.text.words import Kind


@click.group()
def words() -> None:
    """Tidy the vocabulary: spellings, broader words and kinds.

    Each change is a rule that `corrections undo` takes back. No photo or table is changed.
    """


@words.command()
@click.argument("spellings", metavar="WORD...", nargs=-1, required=True)
@click.option("--into", metavar="WORD", required=True, help="The preferred word. It may be new.")
@index_option
def merge(spellings: tuple[str, ...], into: str, index_path: str | None) -> None:
    """Make words one word, or rename one."""
    open_index(index_path).words.merge(spellings, into)
    say(f"Merged {_quoted(spellings)} into “{into}”.")


@words.command()
@click.argument("word")
@click.argument("broader_word", metavar="BROADER")
@click.option("--remove", is_flag=True, help="Take it from under that word instead.")
@index_option
def broader(word: str, broader_word: str, remove: bool, index_path: str | None) -> None:
    """Put a word under a broader one, which then finds its photos."""
    vocabulary = open_index(index_path).words
    (vocabulary.detach if remove else vocabulary.broader)(word, broader_word)
    say(f"“{word}” is {'no longer' if remove else 'now'} under “{broader_word}”.")


@words.command()
@click.argument("word")
@click.argument("other")
@index_option
def apart(word: str, other: str, index_path: str | None) -> None:
    """Say that two words are not duplicates, or part two spellings."""
    open_index(index_path).words.keep_apart(word, other)
    say(f"“{word}” and “{other}” are kept apart.")


@words.command()
@click.argument("word")
@click.argument("kind", type=click.Choice(get_args(Kind)))
@index_option
def kind(word: str, kind: str, index_path: str | None) -> None:
    """Say what a word is. Only things are predicted."""
    open_index(index_path).corrections.set_kind(word, kind)
    say(f"The kind of “{word}” is now {kind}.")


@words.command()
@json_option
@index_option
def duplicates(as_json: bool, index_path: str | None) -> None:
    """List the pairs that are probably one word, likeliest first."""
    found = open_index(index_path).words.duplicates()
    if as_json:
        return print_json(found)
    for pair in found:
        counts = f"{pair.word} ({pair.photos:,}) -> {pair.into} ({pair.into_photos:,})"
        click.echo(printable(f"{pair.probability:4.0%}  {pair.reason:<8}  {counts}"))
    answer = f" To accept one: {command_line('words merge', index_path)} WORD --into WORD"
    return say(f"{counted(len(found), 'likely duplicate')}.{answer if found else ''}")


@words.command()
@json_option
@index_option
def doubts(as_json: bool, index_path: str | None) -> None:
    """List the words that are not predicted until you say their kind."""
    found = open_index(index_path).words.in_doubt()
    if as_json:
        return print_json(found)
    for doubt in found:
        click.echo(printable(f"{doubt.photos:>7,}  {doubt.kind + '?':<9} {doubt.word}"))
    answer = f" To answer: {command_line('words kind', index_path)} WORD KIND"
    return say(f"{counted(len(found), 'word')} in doubt.{answer if found else ''}")


@words.command()
@click.argument("word", required=False)
@json_option
@index_option
def tree(word: str | None, as_json: bool, index_path: str | None) -> None:
    """List the words at the top, or those under WORD, with their photos."""
    branches = open_index(index_path).words.tree(word, limit=1_000_000)
    if as_json:
        return print_json(branches)
    for branch in branches:
        spellings = "".join(f" {{{spelling}}}" for spelling in branch.spellings)
        below = f" (+{counted(branch.narrower, 'narrower word')})" if branch.narrower else ""
        click.echo(printable(f"{branch.photos:>7,}  {branch.word}{spellings}{below}"))
    return None


@words.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@index_option
def import_words(file: Path, index_path: str | None) -> None:
    """Add a Lightroom keyword list (.txt), a table (.csv, .xlsx) or SKOS (.ttl, .rdf)."""
    imported = open_index(index_path).words.import_file(file)
    if ambiguous := imported.ambiguous:
        say(
            f"Left out {counted(len(ambiguous), 'synonym')} that the file gives to more than one "
            f"word, or has as a word too: {_quoted(ambiguous[:5])}{'…' * (len(ambiguous) > 5)}."
        )
    say(
        f"Read {counted(imported.words, 'word')}, which made {counted(imported.rules, 'new rule')}."
    )
    if imported.rules:
        say(f"Search follows them now, and the model after {command_line('train', index_path)}.")


@words.command("export")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
@index_option
def export_words(file: Path, overwrite: bool, index_path: str | None) -> None:
    """Write the vocabulary for Lightroom (.txt), as a table (.csv) or as SKOS (.ttl, .rdf)."""
    count = open_index(index_path).words.export_file(file, overwrite=overwrite)
    say(f"Wrote {counted(count, 'word')} to {file}.")


def _quoted(texts: tuple[str, ...] | list[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)
