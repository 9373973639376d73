"""Where everything in an index folder lies. docs/index-folder.md says why."""

import json
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import platformdirs

from searchengine.atomic import replacing, when_free
from searchengine.errors import SearchEngineError

FORMAT = 2

T = TypeVar("T")


class DamagedIndexError(SearchEngineError):
    """A file of the index is missing, cut short or overwritten."""

    def __init__(self, path: Path, fault: str = "is damaged") -> None:
        super().__init__(path, fault)
        self.path, self.fault = path, f"{path} {fault}"

    def __str__(self) -> str:
        return f"{self.fault}; `searchengine check --repair` mends the index."


class Stamp(msgspec.Struct, frozen=True, omit_defaults=True):
    """searchengine.json, which marks a folder as an index."""

    format: int
    id: str = ""
    home: str = ""
    """The folder that had this id last, by which a copy is told from a move."""
    upgrading_from: int | None = None

    @property
    def is_outdated(self) -> bool:
        return self.format < FORMAT or self.upgrading_from is not None


def data_folder() -> Path:
    """Holds the default index, the demo and the backups of corrections."""
    chosen = os.environ.get("SEARCHENGINE_DATA")
    return Path(chosen) if chosen else platformdirs.user_data_path("searchengine", appauthor=False)


class IndexFolder:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = path or os.environ.get("SEARCHENGINE_INDEX") or data_folder() / "index"
        self.path = Path(chosen).expanduser().resolve()
        self.stamp = self.path / "searchengine.json"
        self.lock = self.path / "indexer.lock"
        self.training_lock = self.path / "training.lock"
        self.work = self.path / "work.duckdb"
        self.published = self.path / "published"
        self.pointer = self.published / "current.json"
        self.thumbnails = self.path / "thumbnails"
        self.analyses = self.path / "vectors"
        self.corrections = self.path / "corrections.sqlite"
        self.accounts = self.path / "accounts.sqlite"
        self.progress = self.path / "progress.json"
        self.problems = self.path / "problems.json"
        self.user_copy = self.path / "index.duckdb"
        self.user_copy_state = self.path / "index.duckdb.json"

    def vectors(self, analysis: str) -> Path:
        return self.analyses / analysis

    def thumbnail(self, picture_key: str, orientation: int) -> Path:
        return self.thumbnails / picture_key[:2] / f"{picture_key}-{orientation}.jpg"

    def write_thumbnail(self, picture_key: str, orientation: int, jpeg: bytes) -> None:
        path = self.thumbnail(picture_key, orientation)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg)

    @property
    def id(self) -> str:
        """Lasts when the index is moved. A copy has another, so that the two share no backup."""
        if not (stamp := self.read_stamp()).id:
            self.require()  # Format 1 has none.
            stamp = self.read_stamp()
        if stamp.home == self._home:
            return stamp.id
        # Derived, not random, so that processes which notice the copy at once agree.
        own = uuid.uuid5(uuid.UUID(stamp.id), self._home).hex if self._is_copy(stamp) else stamp.id
        with suppress(OSError):  # a read-only index
            write_json(self.stamp, msgspec.structs.replace(stamp, id=own, home=self._home))
        return own

    def new_stamp(self) -> Stamp:
        return Stamp(FORMAT, uuid.uuid4().hex, self._home)

    def read_stamp(self) -> Stamp:
        """Refuse a folder that holds no index, or one that this release cannot read."""
        stamp = read_typed(self.stamp, Stamp)
        if stamp is None and self.work.exists() and self.pointer.exists():
            raise DamagedIndexError(self.stamp, "is missing")
        if stamp is None:
            raise SearchEngineError(
                f"There is no index in {self.path}; make one with `searchengine index FOLDER`."
            )
        if stamp.format > FORMAT:
            raise SearchEngineError(
                f"The index in {self.path} was made by a newer release (format {stamp.format}, "
                f"where this one reads {FORMAT}); upgrade searchengine to open it."
            )
        return stamp

    def require(self) -> None:
        """See that there is an index here, in today's format."""
        if self.read_stamp().is_outdated:
            from searchengine.store.migrations import upgrade

            upgrade(self)

    def create(self) -> None:
        if self.path.is_file():
            raise SearchEngineError(f"{self.path} is a file; an index needs a folder.")
        if not self.stamp.exists() and not (self.work.exists() and self.pointer.exists()):
            self._refuse_taken_names()
            self.path.mkdir(parents=True, exist_ok=True)
            write_json(self.stamp, self.new_stamp())
        self.require()
        self.published.mkdir(exist_ok=True)

    @property
    def _home(self) -> str:
        return str(self.path)

    def _is_copy(self, stamp: Stamp) -> bool:
        with suppress(OSError, SearchEngineError):
            original = IndexFolder(stamp.home)
            return original.read_stamp().id == stamp.id and not original.path.samefile(self.path)
        return False

    def _refuse_taken_names(self) -> None:
        """The indexer clears out its own folders, so it must never adopt somebody else's."""
        ours = (self.published, self.analyses, self.thumbnails, self.progress, self.problems)
        for path in (*ours, self.work):
            if path.exists():
                raise SearchEngineError(
                    f"{self.path} is not an index but already holds `{path.name}`; "
                    "name a new or empty folder with --index."
                )


def require_size(path: Path, size: int) -> None:
    if not path.is_file():
        raise DamagedIndexError(path, "is missing")
    if path.stat().st_size < size:
        raise DamagedIndexError(path, "is cut short")


def read_json(path: Path) -> Any:
    """The file's content, or None if there is no such file."""
    try:
        return json.loads(when_free(path.read_bytes))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError as error:
        raise DamagedIndexError(path) from error


def read_typed(path: Path, kind: type[T]) -> T | None:
    content = read_json(path)
    try:
        return None if content is None else msgspec.convert(content, kind)
    except msgspec.ValidationError as error:
        raise DamagedIndexError(path) from error


def as_json(content: object) -> str:
    # Not msgspec's encoder, which refuses the surrogates that stand for a path's odd bytes.
    return json.dumps(msgspec.to_builtins(content), indent=1)


def write_json(path: Path, content: object) -> None:
    """Replace the file in one step: a reader or a crash sees the old content or the new."""
    with replacing(path) as draft:
        draft.write_text(as_json(content), encoding="utf-8")
