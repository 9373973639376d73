"""Where everything in an index folder lies. docs/index-folder.md says why."""

import json
import os
from pathlib import Path
from typing import Any

import platformdirs

from searchengine.atomic import replacing
from searchengine.errors import SearchEngineError

FORMAT = 1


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
        self.work = self.path / "work.duckdb"
        self.published = self.path / "published"
        self.pointer = self.published / "current.json"
        self.corrections = self.path / "corrections.sqlite"
        self.progress = self.path / "progress.json"
        self.user_copy = self.path / "index.duckdb"
        self.user_copy_state = self.path / "index.duckdb.json"

    def vectors(self, analysis: str) -> Path:
        return self.path / "vectors" / analysis

    def thumbnail(self, picture_key: str, orientation: int) -> Path:
        return self.path / "thumbnails" / picture_key[:2] / f"{picture_key}-{orientation}.jpg"

    def require(self) -> None:
        """Refuse a folder that holds no index, or one that this release cannot read."""
        stamp = read_json(self.stamp)
        if stamp is None:
            raise SearchEngineError(
                f"There is no index in {self.path}; make one with `searchengine index FOLDER`."
            )
        if stamp["format"] > FORMAT:
            raise SearchEngineError(
                f"The index in {self.path} was made by a newer release (format {stamp['format']}, "
                f"where this one reads {FORMAT}); upgrade searchengine to open it."
            )

    def create(self) -> None:
        if self.path.is_file():
            raise SearchEngineError(f"{self.path} is a file; an index needs a folder.")
        if not self.stamp.exists():
            self._refuse_taken_names()
            self.path.mkdir(parents=True, exist_ok=True)
            write_json(self.stamp, {"format": FORMAT})
        self.require()
        self.published.mkdir(exist_ok=True)

    def _refuse_taken_names(self) -> None:
        """The indexer clears out its own folders, so it must never adopt somebody else's."""
        ours = (self.published, self.path / "vectors", self.path / "thumbnails", self.progress)
        for path in (*ours, self.work):
            if path.exists():
                raise SearchEngineError(
                    f"{self.path} is not an index but already holds `{path.name}`; "
                    "name a new or empty folder with --index."
                )


def read_json(path: Path) -> Any:
    """The file's content, or None if there is no such file."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_json(path: Path, content: object) -> None:
    """Replace the file in one step: a reader or a crash sees the old content or the new."""
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1), encoding="utf-8")
