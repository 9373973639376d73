"""Replaces a file in one step: a reader or a crash sees the old content or the new."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_PAUSES = (0.01, 0.03, 0.1, 0.3, 1) if os.name == "nt" else ()
"""In seconds. Only Windows refuses to replace a file that is being read, and the reverse."""


@contextmanager
def replacing(path: Path, before_replacing: Callable[[], None] | None = None) -> Iterator[Path]:
    """Gives a hidden draft to write, which then takes the file's place and its permissions.

    `before_replacing` is called at the last moment, and may raise to leave the file as it is.
    """
    path = Path(os.path.realpath(path))  # a link stays a link
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # a new file, or a drive that has no permissions
            shutil.copymode(path, draft)
        if before_replacing:
            before_replacing()
        when_free(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def when_free(use: Callable[[], T]) -> T:
    """Outlasts the instant for which another process reads or replaces a small file."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return use()
        time.sleep(pause)
    return use()
