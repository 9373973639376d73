"""The options of `index` and `train` that depart from a recipe. docs/papers.md explains them."""

from typing import Any, get_args

import click

from searchengine.cli.common import options
from searchengine.lexicon.refinements.settings import Strategy

_FEATURE_SETS = {
    "all": range(30),
    "colour": range(6, 18),
    "colour+texture": range(6, 30),
    "texture": range(18, 30),
    "shape": range(6),
}
"""Columns of the thesis's features; see vision/classic/thesis_features.py."""

CHOSEN = "auto"


def _threshold(text: str) -> float | str:
    return text if text == CHOSEN else float(text)


def _number(flag: str, text: str) -> Any:
    return click.option(flag, type=int, metavar="N", help=text)


def _switch(name: str, text: str) -> Any:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


def _choice(flag: str, choices: Any, text: str) -> Any:
    return click.option(flag, type=click.Choice(list(choices)), help=text)


training_options = options(
    _number("--blobs", "Blobs to quantize regions into."),
    _choice("--features", _FEATURE_SETS, "Which of the thesis's 30 features to use."),
    _number("--components", "Principal components of the features to keep."),
    _choice("--model", (1, 2), "Model 2 also learns alignments by position."),
    _number("--iterations", "Iterations of EM."),
    _choice("--start", ("cooccurrence", "uniform", "random"), "The table that EM starts from."),
    _number("--seed", "For k-means, the random start and the held-out photos."),
    _choice("--annotation", ("sum", "best"), "Add up the regions' words, or take each one's best."),
    _switch("null-word", "Give every photo the keyword NULL, for regions that no word fits."),
    click.option(
        "--null-threshold",
        type=_threshold,
        metavar=f"P|{CHOSEN}",
        help="Name a region only if its best word is likelier than this.",
    ),
    _switch("retrain", "Learn again with only the words that some blob predicts."),
    _number("--cluster-rounds", "Rounds of clustering words into 75% as many."),
    _number("--cluster-count", "Cluster the words into this many."),
    click.option(
        "--masks", metavar="DIR", help="Class masks that label keyworded photos' regions."
    ),
    _number("--labelled-photos", "Use only this many of the masks."),
    _choice("--strategy", get_args(Strategy), "What labelled regions are used for."),
    _switch("compounds", "List the pairs of words that name one thing."),
    _switch("merge-regions", "Join neighbouring regions that carry the same word."),
)


def training_arguments(given: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, with those above as fields of the settings."""
    arguments = dict(given)
    if "features" in given:
        arguments["features"] = tuple(_FEATURE_SETS[given["features"]])
    if "null_threshold" in given:
        arguments["choose_null_threshold"] = chosen = given["null_threshold"] == CHOSEN
        arguments["null_threshold"] = 0.0 if chosen else given["null_threshold"]
    return arguments
