"""How far the keywording has come, and where the work lies."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.search.syntax import as_typed, quote
from searchengine.search.vocabulary import Word
from searchengine.store.database import Row
from searchengine.web.queries.lookup import NotFoundError, once_a_snapshot, until_corrected

_WORDS_RANKED = 48
_SEPARATOR = re.compile(r"(?=[/\\])")


@dataclass
class Folder:
    """Its counts take in the folders under it."""

    path: str = ""
    photos: int = 0
    done: int = 0
    untagged: int = 0
    """Not done, and with no words from the catalogue."""
    children: dict[str, "Folder"] = field(default_factory=lambda: defaultdict(Folder))

    @property
    def tagged(self) -> int:
        return self.photos - self.done - self.untagged

    @property
    def query(self) -> str:
        return f"folder:{quote(self.path)}" if self.path.strip("/\\") else ""

    def branching(self) -> "Folder":
        """Itself, or the folder under it that holds all its photos."""
        only = [each for each in self.children.values() if each.photos == self.photos]
        return only[0].branching() if only else self


@dataclass(frozen=True)
class Progress:
    folder: Folder
    above: list[Folder]
    """From the top down; none for the whole collection."""
    below: list[Folder]


def folder_progress(searcher: Searcher, path: str | None = None) -> Progress:
    folder, above = _tree(searcher).branching(), []
    while path and folder.path != path:
        inside = (each.branching() for each in folder.children.values())
        above.append(folder)
        if not (step := next((each for each in inside if _holds(each.path, path)), None)):
            raise NotFoundError("The index has no such folder.")
        folder = step
    below = [each.branching() for _, each in sorted(folder.children.items())]
    return Progress(folder, above, below)


def suggested(word: Word) -> str:
    """The query for the photos to which only the model gives the word."""
    return f"word:{as_typed(word.word)} is:suggested"


def keyworded(word: Word) -> str:
    return f"word:{as_typed(word.word)} -is:suggested"


def words_to_check(searcher: Searcher, count: int) -> list[Row]:
    """Of the `word`s that the model finds most, those with `suggestions`, and how many."""
    ranked = _most_suggested(searcher)
    words = {word.word_id: word for word in searcher.vocabulary.by_id(ranked)}
    found: list[Row] = []
    for word in filter(None, map(words.get, ranked)):
        if len(found) < count and (total := searcher.total(suggested(word))):
            found.append({"word": word.word, "suggestions": total})
    return sorted(found, key=lambda row: -row["suggestions"])


@once_a_snapshot
def _most_suggested(searcher: Searcher) -> list[int]:
    rows = searcher.snapshot.rows(sql("web/most_suggested"), {"count": _WORDS_RANKED})
    return [row["word_id"] for row in rows]


@until_corrected
def _tree(searcher: Searcher) -> Folder:
    root = Folder()
    for row in searcher.snapshot.rows(sql("web/progress")):
        trail = [root]
        for name in filter(None, _SEPARATOR.split(row["directory"])):
            trail.append(trail[-1].children[name])
            trail[-1].path = trail[-2].path + name
        for folder in trail:
            folder.photos += row["photos"]
            folder.done += row["done"]
            folder.untagged += row["untagged"]
    return root


def _holds(outer: str, path: str) -> bool:
    return path == outer or path.startswith((f"{outer}/", f"{outer}\\"))
