"""Keeps a snapshot in step with the text model: what it holds, and when it is trained again."""

import hashlib
from pathlib import Path
from typing import Any

from searchengine.pipeline.stages.training_set import ENOUGH_CHANGE, QUICK_TO_TRAIN
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.layout import read_json, write_json
from searchengine.store.manifest import Manifest, TextModel
from searchengine.store.snapshot import Snapshot
from searchengine.store.vocabulary import add_words
from searchengine.store.work import Work

ENOUGH_KEYWORDED = 30
_TAUGHT_FILE = "text_model.json"


def is_too_few(keyworded: int, photos: int) -> bool:
    """A handful of photos that nearly all have keywords is small, not short of keywords."""
    return bool(keyworded < min(ENOUGH_KEYWORDED, photos / 5))


def listed_words(work: Work) -> list[str]:
    from searchengine.collection.tables.word_lists import everyday_words

    return work.get("word list") or everyday_words()


def draft_text_model(work: Work, settings: Settings, progress: Progress) -> TextModel | None:
    """Call it before the catalog is written, which must have the listed words."""
    if not settings.uses_text_model:
        return None
    from searchengine.pipeline.stages.embed import adopt_pictures
    from searchengine.pipeline.stages.text_estimates import write_text_model

    adopt_pictures(work, settings)
    add_words(work, listed_words(work), settings.language)
    return write_text_model(work, settings, progress)


def first_outdated(published: Manifest, now: TextModel | None) -> int | None:
    """The first picture whose words came from an estimate that there may be no more need of."""
    before = published.text_model
    return before.first_estimated if before and now and now.read != before.read else None


def record_training(work: Work, draft: Snapshot, lexicon: Path) -> None:
    if state := draft.manifest.text_model:
        counts = {"read": state.read, "estimated": state.estimated}
        write_json(lexicon / _TAUGHT_FILE, counts | {"word_list": _digest(work)})


def calls_for_training(work: Work, draft: Snapshot, *, interim: bool) -> bool:
    now = draft.manifest.text_model
    taught: dict[str, Any] | None = read_json(draft.part(draft.manifest.lexicon) / _TAUGHT_FILE)
    if not (now and taught):
        return bool(now or taught)
    if taught["word_list"] != _digest(work):
        return True
    change = abs(now.read - taught["read"])
    if interim:
        return bool(change >= taught["read"] / 2)
    if taught["estimated"] and change:
        return True
    keyworded = work.value("SELECT arg_max(keyworded, run_id) FROM runs")
    enough = 1 if taught["read"] < QUICK_TO_TRAIN else ENOUGH_CHANGE * taught["read"]
    # New photos may show things that none showed before.
    return is_too_few(keyworded, max(now.read, taught["read"])) and bool(change >= enough)


def _digest(work: Work) -> str:
    return hashlib.sha256("\n".join(listed_words(work)).encode()).hexdigest()
