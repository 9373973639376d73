"""The entries of the corrections log, and their form as JSON lines.

An entry names its picture by content, its word by text and its region by outline, so it outlives
ids, paths and recipes.
"""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Literal, get_args

import msgspec

from searchengine.errors import SearchEngineError
from searchengine.text.words import Kind
from searchengine.vision.analysis import OUTLINE_SCALE

PhotoAction = Literal["confirm", "reject", "region", "done", "reopen"]
RuleAction = Literal["kind", "predict", "merge", "broader", "detach", "term", "distinct"]
SelectionAction = Literal["selection", "select", "deselect"]
Action = Literal[PhotoAction, RuleAction, SelectionAction, "undo", "retouch"]

PHOTO_ACTIONS: tuple[Action, ...] = get_args(PhotoAction)
RULE_ACTIONS: tuple[Action, ...] = get_args(RuleAction)
CORRECTING_ACTIONS = PHOTO_ACTIONS + RULE_ACTIONS
"""Those that change what a search finds, and that people list and undo."""
TWO_WORD_ACTIONS: tuple[Action, ...] = ("merge", "broader", "detach", "distinct")
MAX_WORD = 200

Orientation = Annotated[int, msgspec.Meta(ge=1, le=8)]
"""As EXIF numbers the eight ways to turn and flip a picture."""

_WITH_WORD = ("confirm", "reject", "region", *RULE_ACTIONS)
_WITH_PICTURE = (*PHOTO_ACTIONS, "select", "deselect", "retouch")
_WITH_VALUE = (*get_args(SelectionAction), "undo")
_POLYGONS = re.compile(r"(M[0-9]{1,3} [0-9]{1,3}( [0-9]{1,3} [0-9]{1,3}){2,}Z ?)+")


class Retouched(msgspec.Struct, frozen=True):
    """What a picture became when its file was edited in place: the value of a `retouch`."""

    picture_key: str
    orientation: Orientation
    turn: Orientation | None = None
    """Takes the old picture, as it was shown, to the new. None after a crop: outlines lapse."""


class Correction(msgspec.Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """One entry. What `value` holds depends on the action.

    region: the outline. kind: the kind. predict: "yes" or "no". merge: the preferred word.
    broader, detach: the broader word. distinct: the word that this one is not. undo: the batch.
    retouch: a `Retouched`, as JSON. selection, select, deselect: the selection's id.
    """

    action: Action
    word: str | None = None
    value: str | None = None
    picture_key: str | None = None
    orientation: Orientation | None = None
    path: str | None = None
    """Where the photo was, for people to read."""
    batch: str = ""
    """Shared by what was done in one step, and is undone in one."""
    position: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 0
    made_at: str = ""
    """In UTC, so that entries can be put in order as text."""
    author: str | None = None
    """None in entries from before there were authors."""

    @property
    def identity(self) -> tuple[str, int]:
        """The same in every log that holds the entry."""
        return self.batch, self.position

    @property
    def retouched(self) -> Retouched:
        return msgspec.json.decode(self.value or "", type=Retouched)

    def check(self) -> None:
        """Refuse what the types allow but the action does not."""
        words = [self.word] * (self.action in _WITH_WORD)
        words += [self.value] * (self.action in TWO_WORD_ACTIONS)
        if not all(0 < len((word or "").strip()) <= MAX_WORD for word in words):
            raise SearchEngineError(f"A word needs 1 to {MAX_WORD} characters.")
        if self.action in _WITH_PICTURE and not self.picture_key:
            raise SearchEngineError("A correction does not say which photo it is about.")
        if self.action in _WITH_VALUE and not self.value:
            raise SearchEngineError(f"An entry of the kind “{self.action}” needs a value.")
        if self.action == "region" and not is_outline(self.value or ""):
            raise SearchEngineError("Only a region with a well-formed outline can be named.")
        if self.action == "kind" and self.value not in get_args(Kind):
            raise SearchEngineError(f"A word's kind is one of {', '.join(get_args(Kind))}.")
        if self.action == "predict" and self.value not in ("yes", "no"):
            raise SearchEngineError("Whether a word is predicted is “yes” or “no”.")
        if self.action == "retouch":
            _ = self.retouched


def is_outline(text: str) -> bool:
    return bool(_POLYGONS.fullmatch(text)) and (
        max(map(int, re.findall("[0-9]+", text))) <= OUTLINE_SCALE
    )


def timestamp(moment: datetime | None = None) -> str:
    """The moment, by default this one, as `made_at` holds it."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


def as_lines(entries: Iterable[Correction]) -> str:
    # In ASCII, which survives any console's and editor's encoding.
    return "".join(json.dumps(msgspec.structs.asdict(entry)) + "\n" for entry in entries)


_DECODER = msgspec.json.Decoder(Correction)


def from_line(line: str | bytes) -> Correction:
    """Raises `ValueError`, with the cause."""
    try:
        entry = _DECODER.decode(line)
        entry.check()
        if not entry.batch:
            raise ValueError("It has no batch.")
        made_at = timestamp(datetime.fromisoformat(entry.made_at))
    except (msgspec.MsgspecError, SearchEngineError, OverflowError) as error:
        raise ValueError(str(error)) from error
    return msgspec.structs.replace(entry, made_at=made_at)


def from_lines(text: str) -> Iterator[Correction]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        try:
            if line.strip():
                yield from_line(line)
        except ValueError as error:
            raise SearchEngineError(
                f"Line {number} is not an exported correction, so nothing was imported: {error}"
            ) from error
