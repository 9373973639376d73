"""Recipes, the named settings of the one pipeline, and the settings that an index remembers."""

import dataclasses
import os
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from searchengine.errors import SearchEngineError
from searchengine.lexicon import settings as lexicon
from searchengine.lexicon.refinements.settings import Refinements
from searchengine.vision import settings as vision_recipes
from searchengine.vision.settings import EncoderConfig, VisionSettings

RECIPES = {
    "default": (vision_recipes.DEFAULT, lexicon.DEFAULT),
    "accurate": (vision_recipes.ACCURATE, lexicon.ACCURATE),
    "thesis": (vision_recipes.THESIS, lexicon.THESIS),
    "eccv2002": (vision_recipes.ECCV2002, lexicon.ECCV2002),
}

TOKENS = "tokens"
"""The name of the analysis that ready-made blobs stand in for."""

_LEXICON_FIELDS = {each.name for each in dataclasses.fields(lexicon.LexiconSettings)}
_REFINEMENT_FIELDS = {each.name for each in dataclasses.fields(Refinements)}


def analysis_name(name: str, compactions: int) -> str:
    """What an analysis is stored under after so many compactions."""
    plain = name.partition("~")[0]
    return f"{plain}~{compactions}" if compactions else plain


class Settings(Struct, frozen=True):
    recipe: str = "default"
    training: dict[str, Any] = field(default_factory=dict)
    """Departures from the recipe: fields of `LexiconSettings` and of `Refinements`."""
    vision: VisionSettings = vision_recipes.DEFAULT
    """What the recipe meant when it was named. A later release's recipe may mean something else."""
    vision_name: str = vision_recipes.DEFAULT.version
    """What analyses by `vision` are stored under."""
    tokens: bool = False
    compactions: int = 0
    """Each numbers the pictures anew, so the analyses are then stored under another name."""
    exclude: list[str] = field(default_factory=list)
    excluded_places: dict[str, list[str]] = field(default_factory=dict)
    """The absolute patterns that each of `exclude` has stood for, as the collection moved."""
    forgotten: list[str] = field(default_factory=list)
    """Those of `exclude` that `forget` made, and that naming the folder again lifts."""
    language: str = "en"
    folder_keywords: bool = False
    model_folder: str | None = None
    open_vocabulary: bool | None = None
    """None where nobody has chosen: an index of the first release goes on without it."""
    word_list: str | None = None
    """The file of words that the text model may propose, if not the built-in list."""

    @classmethod
    def of_new_index(cls) -> "Settings":
        return cls(open_vocabulary=os.environ.get("SEARCHENGINE_OPEN_VOCABULARY") != "0")

    def brought_up_to_date(self) -> "Settings":
        """Vectors that took in the first SigLIP cannot be added to, so photos are read again."""
        if not self.vision.siglip:
            return self
        renewed = self.with_training(self.recipe, self.training)
        return replace(renewed, open_vocabulary=self.open_vocabulary is not False)

    def with_training(self, recipe: str | None, training: Mapping[str, Any]) -> "Settings":
        """Departures add up, until a recipe is named and they start again from it."""
        if recipe is not None and recipe not in RECIPES:
            raise SearchEngineError(f"There is no recipe {recipe!r}; try {', '.join(RECIPES)}.")
        known = _LEXICON_FIELDS | _REFINEMENT_FIELDS
        for name in training.keys() - known:
            raise SearchEngineError(
                f"There is no training setting {name!r}; there are {', '.join(sorted(known))}."
            )
        given = {name: list(v) if isinstance(v, tuple) else v for name, v in training.items()}
        if given.get("masks"):
            given["masks"] = os.path.abspath(os.path.expanduser(training["masks"]))
        kept = {} if recipe else self.training
        changed = replace(self, recipe=recipe or self.recipe, training=kept | given)
        if recipe and (vision := RECIPES[recipe][0]) != self.vision:
            changed = replace(changed, vision=vision, vision_name=vision.version)
        # Each checks its own values as it is built.
        _ = changed.lexicon, changed.refinements
        return changed

    @property
    def models(self) -> Path | None:
        return Path(self.model_folder) if self.model_folder else None

    @property
    def encoder_config(self) -> EncoderConfig:
        return EncoderConfig(self.vision, self.models)

    @property
    def allows_text_model(self) -> bool:
        return not self.tokens and self.vision.encoder is not None

    @property
    def uses_text_model(self) -> bool:
        return bool(self.open_vocabulary) and self.allows_text_model

    @property
    def analysis(self) -> str:
        return analysis_name(TOKENS if self.tokens else self.vision_name, self.compactions)

    @property
    def lexicon(self) -> lexicon.LexiconSettings:
        departures = self._departures(_LEXICON_FIELDS)
        departures["given_blobs"] = self.tokens
        if self.tokens and departures.keys() & {"blobs", "features", "components"}:
            raise SearchEngineError(
                "Ready-made blobs have no features to choose from or to quantize again; leave out "
                "--blobs, --features and --components."
            )
        if self.vision.encoder and departures.get("features"):
            raise SearchEngineError(
                f"--features picks from the thesis's 30, which the {self.recipe} recipe does not "
                "use; index with `--recipe thesis`."
            )
        return dataclasses.replace(RECIPES[self.recipe][1], **departures)

    @property
    def refinements(self) -> Refinements:
        return Refinements(**self._departures(_REFINEMENT_FIELDS))

    @property
    def exclusions(self) -> list[str]:
        return [*self.exclude, *chain.from_iterable(self.excluded_places.values())]

    def seeing_like(self, other: "Settings") -> "Settings":
        return replace(self, vision=other.vision, vision_name=other.vision_name)

    def analyses_like(self, other: "Settings") -> bool:
        return (self.tokens, self.vision_name) == (other.tokens, other.vision_name)

    def trains_like(self, other: "Settings") -> bool:
        return (self.recipe, self.training) == (other.recipe, other.training)

    def _departures(self, names: set[str]) -> dict[str, Any]:
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in self.training.items()
            if name in names
        }
