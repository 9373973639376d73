"""What runs have complained of, kept until a later run finds it mended."""

from collections.abc import Iterable

from searchengine.store.layout import DamagedIndexError, IndexFolder, read_typed, write_json


def record_problems(folder: IndexFolder, subject: str, problems: Iterable[str]) -> None:
    """These sentences take the place of all earlier ones on the subject, such as one table."""
    before = _by_subject(folder)
    after = {name: some for name, some in (before | {subject: list(problems)}).items() if some}
    if after != before:
        write_json(folder.problems, after)


def read_problems(folder: IndexFolder) -> list[str]:
    return list(dict.fromkeys(each for some in _by_subject(folder).values() for each in some))


def _by_subject(folder: IndexFolder) -> dict[str, list[str]]:
    try:
        return read_typed(folder.problems, dict[str, list[str]]) or {}
    except DamagedIndexError:
        return {}  # The next run finds them again.
