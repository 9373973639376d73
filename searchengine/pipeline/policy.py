"""Decides when a run publishes and when it trains. Nothing here touches the index."""

import math
from dataclasses import dataclass
from typing import Literal

import msgspec

Occasion = Literal["now", "if due", "interim", "never"]
"""What a publish may do about training. An interim one comes while photos are still being read."""

QUICK_TO_TRAIN = 1000
"""With fewer pictures than this, training takes seconds, so any change is learned."""
ENOUGH_CHANGE = 0.05
"""Otherwise it waits until this share has changed."""


class TrainingInputs(msgspec.Struct, frozen=True):
    """What a model is trained on, apart from people's labels."""

    pictures: int = 0
    text_read: int = 0
    """Pictures that the text model has read; 0 without one."""
    text_estimated: int = 0
    word_list: str = ""
    """A digest of the words that the text model may propose."""


@dataclass(frozen=True)
class LabelChange:
    """People's labels, against those that the published model was trained on."""

    trained: int
    trained_pictures: int
    changed: int


def training_is_due(
    occasion: Occasion, before: TrainingInputs | None, now: TrainingInputs, labels: LabelChange
) -> bool:
    """`before` is None where no published model was trained with today's settings."""
    if occasion in ("now", "never") or before is None:
        return occasion != "never"
    if bool(before.text_read) != bool(now.text_read) or before.word_list != now.word_list:
        return True
    newly_read = abs(now.text_read - before.text_read)
    if occasion == "interim":
        # Reading pauses for a training, which only a doubling is worth.
        has_doubled = labels.changed >= max(labels.trained, 1) or newly_read >= before.text_read > 0
        return has_doubled or (not labels.trained and now.pictures > 2 * before.pictures)
    if _is_enough(labels.changed, labels.trained, labels.trained_pictures):
        return True
    if before.text_estimated and newly_read:
        return True
    # Without labels, the blobs and the proposed words are all that there is to outgrow.
    if now.text_read:
        return not labels.trained and _is_enough(newly_read, before.text_read, before.text_read)
    return not labels.trained and now.pictures > 2 * before.pictures


def _is_enough(changed: int, total: int, pictures: int) -> bool:
    return changed >= (1 if pictures < QUICK_TO_TRAIN else ENOUGH_CHANGE * total)


@dataclass
class InterimSchedule:
    """Spaces the publishes along a long stage, so that they take a bounded share of its time."""

    due_at: float
    spacing: float
    """Work goes on for this many times as long as the last publish took, or until this many
    times as much is done."""
    published: float = math.inf

    def is_due(self, now: float, done: int) -> bool:
        return now >= self.due_at or done > self.spacing * self.published

    def record(self, started: float, ended: float, done: int) -> None:
        self.due_at, self.published = ended + self.spacing * (ended - started), max(done, 1)
