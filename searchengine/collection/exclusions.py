"""Which files and folders the patterns of `--exclude` leave out, in any letter case."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator, Sequence

from searchengine.collection.paths import display
from searchengine.text.words import word_key


class Exclusions:
    """An absolute pattern is for a whole path; any other for the end of one, within `roots`."""

    def __init__(self, patterns: Sequence[str], roots: Sequence[bytes]) -> None:
        self.used: set[str] = set()
        """The patterns that have matched so far."""
        self._roots = sorted({_fold(form) for root in roots for form in _forms(root)}, key=len)
        self._absolute, self._relative = [], []
        for pattern in patterns:
            for place in places_of(pattern, roots):
                forms = {_fold(form) for form in _forms(os.fsencode(place))}
                self._absolute.append((pattern, _compile(forms)))
            if not os.path.isabs(os.path.expanduser(pattern)):
                tail = _fold(os.fsencode("/".join(_names(pattern))))
                self._relative.append((pattern, _compile([f"*/{tail}"])))
        self._folders: dict[bytes, str | None] = {}

    def __bool__(self) -> bool:
        return bool(self._absolute or self._relative)

    def matching(self, path: bytes) -> str | None:
        """A pattern that matches this very path."""
        whole = _fold(path)
        root = next((root for root in self._roots if whole.startswith(root + "/")), None)
        # Outside the collection, where a link leads, only the last name counts.
        inner = whole[whole.rfind("/") if root is None else len(root) :]
        found = [pattern for pattern, rule in self._absolute if rule.match(whole)]
        found += [pattern for pattern, rule in self._relative if rule.match(inner)]
        self.used.update(found)
        return found[0] if found else None

    def covering(self, path: bytes) -> str | None:
        """A pattern that matches the path, or a folder that it lies in."""
        return (self.matching(path) or self._covering_parent(path)) if self else None

    def _covering_parent(self, path: bytes) -> str | None:
        if (folder := os.path.dirname(path)) == path:
            return None
        if folder not in self._folders:
            whole = _fold(folder)
            # The names of the folders above a collection are no part of it.
            if any(whole.startswith(root + "/") for root in self._roots):
                own = self.matching(folder)
            else:
                own = next((name for name, rule in self._absolute if rule.match(whole)), None)
                self.used.update(filter(None, [own]))
            self._folders[folder] = own or self._covering_parent(folder)
        return self._folders[folder]


def places_of(pattern: str, roots: Sequence[bytes]) -> list[str]:
    """The absolute patterns that it stands for.

    `Pictures/private` reaches into the name of the root `~/Pictures`, and `Pictures` is that root.
    """
    if os.path.isabs(whole := os.path.expanduser(pattern)):
        return [os.path.normpath(whole)]
    return [place for root in roots for place in _reaching_into(_names(pattern), root)]


def _reaching_into(names: list[str], root: bytes) -> Iterator[str]:
    above = _fold(root).split("/")
    for count in range(1, min(len(names), len(above)) + 1):
        pairs = zip(names[:count], above[-count:], strict=True)
        if all(_compile([_fold(os.fsencode(name))]).match(own) for name, own in pairs):
            yield os.path.join(os.fsdecode(root), *names[count:])


def _names(pattern: str) -> list[str]:
    names = [name for name in re.split(r"[/\\]", pattern) if name not in ("", ".")]
    return names[1:] if names[1:] and names[0] in ("*", "**") else names


def _forms(path: bytes) -> set[bytes]:
    return {os.path.abspath(path), os.path.realpath(path)}


def _fold(path: bytes) -> str:
    return word_key(display(path)).replace("\\", "/").rstrip("/")


def _compile(patterns: Iterable[str]) -> re.Pattern[str]:
    # A name such as "Trip [2019]" is more often meant as it stands than as a set of letters.
    forms = {form for text in patterns for form in (text, text.replace("[", "[[]"))}
    return re.compile("|".join(map(fnmatch.translate, sorted(forms))))
