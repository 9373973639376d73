"""The indexer's own database, written in batches: a crash loses at most the one in hand."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import duckdb
import msgspec
import numpy as np

from searchengine.arrays import Columns
from searchengine.errors import SearchEngineError
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.database import Connection, Row
from searchengine.store.layout import FORMAT, DamagedIndexError, IndexFolder, as_json
from searchengine.store.lock import indexer_lock
from searchengine.store.manifest import Manifest
from searchengine.store.vectors import Shape, append_vectors
from searchengine.vision.analysis import Analysis

Picture = tuple[str, int]
"""A picture's key and the orientation in which it is shown."""

MEMORY_LIMIT = "1500MB"
"""DuckDB would otherwise grow to most of the machine's memory; past this it sorts on disk."""
_ERASURE_SECONDS = 24 * 3600


@contextmanager
def open_work(folder: IndexFolder) -> Iterator["Work"]:
    """Take the index for writing, making it if need be."""
    with explaining_write_errors(folder):
        folder.create()
        with indexer_lock(folder), connect_work(folder) as work:
            # For `check`, should searchengine.json be lost.
            if work.get("stamp") != (stamp := {"id": folder.id, "home": str(folder.path)}):
                work.set("stamp", stamp)
            yield work


@contextmanager
def connect_work(folder: IndexFolder) -> Iterator["Work"]:
    """For the holder of the indexer's lock."""
    if not folder.work.exists():
        if folder.pointer.exists():
            raise DamagedIndexError(folder.work, "is missing")
        with creating_work(folder) as new:
            new.set("format", FORMAT)
    try:
        work = Work(folder, _connect(folder))
        try:
            yield work
        finally:
            work.connection.close()
    except duckdb.Error as error:
        if _is_unreadable(folder.work):
            raise DamagedIndexError(folder.work) from error
        raise


def _is_unreadable(path: Path) -> bool:
    """DuckDB's errors do not tell a damaged file from a full disk."""
    try:
        with closing(duckdb.connect(path, read_only=True)) as connection:
            connection.execute("FROM state")
            database.read_every_block(connection)
    except duckdb.Error as error:
        return os.access(path, os.R_OK) and not database.is_open_elsewhere(error)
    return False


def _connect(folder: IndexFolder) -> Connection:
    return database.connect(folder.work, memory_limit=MEMORY_LIMIT)


@contextmanager
def explaining_write_errors(folder: IndexFolder, verb: str = "write to") -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        duckdb.IOException,
        duckdb.FatalException,
        duckdb.TransactionException,
    ) as error:
        raise SearchEngineError(
            f"Cannot {verb} the index in {folder.path} ({error}); what was published is whole, "
            "and the next run resumes."
        ) from error


@contextmanager
def creating_work(folder: IndexFolder) -> Iterator["Work"]:
    """Under another name first: a database file cut short at birth would never open again."""
    draft = _fresh_draft(folder)
    with closing(database.connect(draft, memory_limit=MEMORY_LIMIT)) as connection:
        connection.execute(sql("store/work"))
        yield Work(folder, connection)
        connection.execute("CHECKPOINT")
    database.wal_of(folder.work).unlink(missing_ok=True)
    draft.replace(folder.work)


def _fresh_draft(folder: IndexFolder) -> Path:
    draft = folder.path / ".work.new"
    for leftover in (draft, database.wal_of(draft)):
        leftover.unlink(missing_ok=True)
    return draft


class Work:
    def __init__(self, folder: IndexFolder, connection: Connection) -> None:
        self.folder = folder
        self.connection = connection

    @property
    def threads(self) -> int:
        """How many cores this run may use."""
        return int(self.value("SELECT current_setting('threads')"))

    @property
    def settings(self) -> Settings:
        return msgspec.convert(self.get("settings", {}), Settings)

    def require_abreast_of(self, published: Manifest | None) -> None:
        """One that has lost its last commits would give the same ids to other photos."""
        if published and self.get("generation", published.number) < published.number:
            raise DamagedIndexError(self.folder.work, "is older than the published index")

    def roots(self) -> list[bytes]:
        """The folders of photos, or the tables of ready-made blobs."""
        listed = self.execute("SELECT path FROM folders ORDER BY folder_id")
        return [path for (path,) in listed.fetchall()]

    def add_folder(self, path: bytes, holds_tokens: bool) -> None:
        self.execute(
            "INSERT INTO folders (path, holds_tokens, named_in) VALUES (?, ?, ?)",
            [path, holds_tokens, self.folder.id],
        )

    def claim_folder(self, path: bytes) -> None:
        """Make it this index's own, if it was inherited from the index that this is a copy of."""
        claim = "UPDATE folders SET named_in = $1 WHERE path = $2 AND named_in IS DISTINCT FROM $1"
        if self.value(claim, [self.folder.id, path]):
            self.set("stale publication", True)

    def get(self, name: str, default: Any = None) -> Any:
        text = self.value("SELECT value FROM state WHERE name = ?", [name])
        return default if text is None else json.loads(text)

    def set(self, name: str, content: object) -> None:
        self.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [name, as_json(content)])

    def execute(self, query: str, parameters: object = None) -> Connection:
        return self.connection.execute(query, parameters)

    def rows(self, query: str, parameters: object = None) -> list[Row]:
        return database.as_rows(self.execute(query, parameters))

    def value(self, query: str, parameters: object = None) -> Any:
        return database.value(self.connection, query, parameters)

    def append(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        database.append(self.connection, table, rows)

    @contextmanager
    def change(self, *stale: str) -> Iterator[None]:
        """A transaction that marks what is derived from it as out of date, until that is redone."""
        with database.transaction(self.connection):
            yield
            for name in ("publication", *stale):
                self.set(f"stale {name}", True)

    def is_stale(self, name: str) -> bool:
        return bool(self.get(f"stale {name}"))

    def mark_fresh(self, name: str) -> None:
        self.set(f"stale {name}", False)

    def new_ids(self, sequence: str, count: int) -> list[int]:
        found = self.execute(f"SELECT nextval('{sequence}') FROM range(?) ORDER BY 1", [count])
        return [new_id for (new_id,) in found.fetchall()]

    def remove_images(self, image_ids: Sequence[int]) -> None:
        """From every table, but for the bindings that keep a table's row from a namesake."""
        for table in self.tables_of_images("main"):
            if table != "table_bindings":
                among = "image_id IN (SELECT unnest(?))"
                self.execute(f"DELETE FROM {table} WHERE {among}", [image_ids])

    def tables_of_images(self, schema: str) -> list[str]:
        listed = self.execute(
            "SELECT table_name FROM duckdb_columns() "
            "WHERE database_name = 'work' AND schema_name = ? AND column_name = 'image_id'",
            [schema],
        )
        return [name for (name,) in listed.fetchall()]

    def owe_erasure(self, at_once: bool = False) -> None:
        """Note that something has left the index, whose traces pipeline/erasure.py must clear."""
        deadline = 0 if at_once else time.time() + _ERASURE_SECONDS
        self.set("erase by", min(deadline, self.get("erase by", deadline)))

    def unset(self, name: str) -> None:
        self.execute("DELETE FROM state WHERE name = ?", [name])

    def rewrite(self) -> None:
        """Copy the database to a new file. DuckDB leaves deleted rows in the old one's blocks."""
        draft, threads = _fresh_draft(self.folder), self.threads
        with database.attached(self.connection, draft, "draft", "READ_WRITE"):
            self.execute("COPY FROM DATABASE work TO draft")
        self.execute("CHECKPOINT")
        self.connection.close()
        draft.replace(self.folder.work)
        self.connection = _connect(self.folder)
        self.execute(f"SET threads = {threads:d}")

    def analyses(self) -> list[str]:
        listed = self.execute("SELECT name FROM state WHERE name LIKE 'shape %'").fetchall()
        return [name.removeprefix("shape ") for (name,) in listed]

    def shape(self, analysis: str) -> Shape:
        return Shape(self.get(f"shape {analysis}", {}))

    def pictures(self, analysis: str) -> "frozenset[Picture]":
        found = self.execute(
            "SELECT picture_key, orientation FROM pictures WHERE analysis = ?", [analysis]
        )
        return frozenset(found.fetchall())

    def pictures_with_thumbnails(self) -> dict[Picture, list[bytes]]:
        """And the files that hold each."""
        listed = self.execute(
            "SELECT picture_key, orientation, list(location) FROM files "
            "SEMI JOIN pictures USING (picture_key, orientation) "
            "WHERE location IS NOT NULL GROUP BY ALL ORDER BY ALL"
        )
        return {(key, orientation): places for key, orientation, places in listed.fetchall()}

    def lacks(self, analysis: str) -> bool:
        """Whether any file is without it."""
        query = (
            "SELECT count(*) FROM files "
            "ANTI JOIN (FROM pictures WHERE analysis = ?) USING (picture_key, orientation)"
        )
        return bool(self.value(query, [analysis]))

    def add_pictures(self, analysis: str, analyses: dict[Picture, Analysis]) -> None:
        """Call inside a transaction, whose commit makes the appended vectors count."""
        if not analyses:
            return
        shape, found = self.shape(analysis), list(analyses.values())
        first = shape.rows("region_counts")
        vectors: Columns = {
            "region_counts": np.array([len(each.regions) for each in found], np.uint8),
            "region_areas": np.array([r.area for each in found for r in each.regions], np.float32),
            "region_vectors": np.concatenate([each.region_vectors for each in found]),
            "photo_vectors": np.stack([each.photo_vector for each in found]),
        }
        grown = append_vectors(self.folder.vectors(analysis), shape, vectors)
        self.set(f"shape {analysis}", grown.files)
        self.append("pictures", ((analysis, n, *key) for n, key in enumerate(analyses, first)))
        self.append(
            "picture_regions",
            (
                (
                    analysis,
                    picture_id,
                    number,
                    region.area,
                    *_short(region.box),
                    region.outline or None,
                )
                for picture_id, each in enumerate(found, first)
                for number, region in enumerate(each.regions, 1)
            ),
        )


def _short(shares: Iterable[float]) -> Iterator[float]:
    """DuckDB stores a float of three decimals in a third of the space."""
    return (round(share, 3) for share in shares)
