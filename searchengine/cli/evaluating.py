"""`evaluate`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from searchengine.cli.common import (
    index_option,
    json_option,
    print_json,
    printable,
    say,
    showing_progress,
)
from searchengine.text.numbers import counted

if TYPE_CHECKING:
    from searchengine.evaluation.evaluating import Evaluation

Row = Mapping[str, Any]

_WORDS_SHOWN = 20
_METHODS = {"frequent_words": "frequent words", "cooccurrence": "co-occurrence"}
_ANNOTATION = {
    "f1": "F1, five words a photo",
    "precision": "  precision",
    "recall": "  recall",
    "words_found": "  words ever right",
    "map": "mean average precision",
    "prediction_rate": "word prediction rate",
    "normalized_score": "normalized score",
    "kl_divergence": "KL divergence, bits",
}
_CORRESPONDENCE = {
    "correct_first": "regions right by first label",
    "rate_first": "  share",
    "correct_any": "regions right by any label",
    "rate_any": "  share",
    "pixel_accuracy": "pixel accuracy",
    "mean_iou": "mean IoU",
}
_WORD_COLUMNS = {
    "word": "word",
    "support": "photos",
    "true_positives": "right",
    "false_positives": "wrong",
    "false_negatives": "missed",
    "precision": "precision",
    "recall": "recall",
    "average_precision": "AP",
    "good": "good",
}


@click.command()
@click.option(
    "--truth",
    metavar="FILE",
    type=click.Path(),
    help="Score against this table of keywords, captions or blobs. The model learns nothing of it.",
)
@click.option(
    "--masks", metavar="DIR", type=click.Path(), help="Score regions against these class masks."
)
@click.option(
    "--table", "tables", multiple=True, metavar="NAME", help="Print this table, such as null_sweep."
)
@json_option
@index_option
def evaluate(
    truth: str | None,
    masks: str | None,
    tables: tuple[str, ...],
    as_json: bool,
    index_path: str | None,
) -> None:
    """Measure how well the words are known, beside two baselines.

    Without --truth, the scores are those of keyworded photos held out in training.
    """
    with showing_progress(index_path) as index:
        found = index.evaluate(truth, masks)
    for name in set(tables) - found.tables.keys():
        raise click.UsageError(f"There is no table {name!r}; try {', '.join(found.tables)}.")
    chosen = {name: found.tables[name] for name in tables}
    if as_json:
        print_json(found.scores | {"tables": chosen or found.tables, "notes": found.notes})
    elif chosen:
        for name, rows in chosen.items():
            _print_rows(name, [_without_ids(row) for row in rows])
    else:
        _print_overview(found)
    for note in found.notes:
        say(note)
    if not as_json and not chosen:
        say(f"--table NAME prints one of these in full: {', '.join(found.tables)}.")


def _print_overview(found: "Evaluation") -> None:
    scores = found.scores
    if "statement" in scores:
        say(scores["statement"])
    else:
        noun = "held-out photo" if scores["scored_on"] == "held-out" else "photo"
        _print_beside_baselines(_extent(scores, noun), scores, _ANNOTATION)
    if training := scores.get("training"):
        _print_beside_baselines(_extent(training, "training photo"), training, _ANNOTATION)
    if regions := scores.get("correspondence"):
        title = (
            f"On {counted(regions['labelled_regions'], 'labelled region')} of "
            f"{counted(regions['photos'], 'photo')}"
        )
        _print_beside_baselines(title, regions, _CORRESPONDENCE)
    if words := sorted(found.tables.get("word_scores", []), key=lambda row: -row["support"]):
        shown = words[:_WORDS_SHOWN]
        cut = scores["at_cutoffs"]
        _print_rows(
            f"Over their cut-offs, {cut['share_right']:.0%} of the words given are right, "
            f"{cut['share_found']:.0%} of the keywords are found and {cut['good_words']:,} of "
            f"{len(words):,} words are good.\nThe {len(shown)} commonest",
            [{heading: row[name] for name, heading in _WORD_COLUMNS.items()} for row in shown],
        )


def _extent(scores: Row, noun: str) -> str:
    return f"On {counted(scores['photos'], noun)} with {counted(scores['words'], 'word')}"


def _print_beside_baselines(title: str, scores: Row, labels: Mapping[str, str]) -> None:
    methods = {"model": scores} | {_METHODS[name]: s for name, s in scores["baselines"].items()}
    rows = [
        {"": label} | {method: each[name] for method, each in methods.items()}
        for name, label in labels.items()
    ]
    _print_rows(title, rows)


def _without_ids(row: Row) -> Row:
    """People read `word`, not `word_id`."""
    spelled = {f"{name}_id" for name in row}
    return {name: cell for name, cell in row.items() if name not in spelled}


def _print_rows(title: str, rows: Sequence[Row]) -> None:
    """Text to the left and numbers to the right, never cut short."""
    columns = []
    for name, first in (rows[0] if rows else {}).items():
        cells = [name, *(_show(row[name]) for row in rows)]
        align, width = str.ljust if isinstance(first, str) else str.rjust, max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    lines = ["  ".join(["", *line]).rstrip() for line in zip(*columns, strict=True)]
    click.echo("\n".join([f"{title}:", *(lines or ["  no rows"]), ""]))


def _show(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return "-" if cell is None else printable(cell)
