"""What runs have complained of, kept until a later run finds it mended."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from searchengine.errors import SearchEngineError
from searchengine.store.layout import DamagedIndexError, IndexFolder, read_typed, write_json


def record_problems(folder: IndexFolder, subject: str, problems: Iterable[str]) -> None:
    """These sentences take the place of all earlier ones on the subject."""
    before = _by_subject(folder)
    after = {name: some for name, some in (before | {subject: list(problems)}).items() if some}
    if after != before:
        write_json(folder.problems, after)


def drop_problems(folder: IndexFolder, names: Sequence[str]) -> None:
    """Those that speak of any of these paths or patterns."""
    for subject, problems in _by_subject(folder).items():
        others = [each for each in problems if not any(name in each for name in names)]
        record_problems(folder, subject, others)


def record_failure(folder: IndexFolder, error: Exception | None) -> str | None:
    """Why the last run ended early, or None if it did not. Returns the sentence."""
    sentence = str(error) if error else None
    if error and not isinstance(error, SearchEngineError):
        sentence = f"Indexing failed ({type(error).__name__}: {error})."
    with suppress(OSError):  # The failure may be a full disk.
        record_problems(folder, "failure", [sentence] if sentence else [])
    return sentence


def read_problems(folder: IndexFolder) -> list[str]:
    return list(dict.fromkeys(each for some in _by_subject(folder).values() for each in some))


def _by_subject(folder: IndexFolder) -> dict[str, list[str]]:
    try:
        return read_typed(folder.problems, dict[str, list[str]]) or {}
    except DamagedIndexError:
        return {}  # The next run finds them again.
