"""The indexer's own database, written in batches: a crash loses at most the one in hand."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import duckdb
import numpy as np

from searchengine.arrays import Columns
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.database import Connection, Row
from searchengine.store.layout import FORMAT, IndexFolder, as_json
from searchengine.store.lock import indexer_lock
from searchengine.store.vectors import Shape, append_vectors
from searchengine.vision.analysis import Analysis

Picture = tuple[str, int]
"""A picture's key and the orientation in which it is shown."""

MEMORY_LIMIT = "1500MB"
"""DuckDB would otherwise grow to most of the machine's memory; past this it sorts on disk."""


@contextmanager
def open_work(folder: IndexFolder) -> Iterator["Work"]:
    """Take the index for writing, making it if need be."""
    with explaining_write_errors(folder):
        folder.create()
        with indexer_lock(folder), connect_work(folder) as work:
            yield work


@contextmanager
def connect_work(folder: IndexFolder) -> Iterator["Work"]:
    """For the holder of the indexer's lock."""
    if not folder.work.exists():
        _create(folder)
    with closing(database.connect(folder.work, memory_limit=MEMORY_LIMIT)) as connection:
        yield Work(folder, connection)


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


def _create(folder: IndexFolder) -> None:
    """Under another name first: a database file cut short at birth would never open again."""
    draft = folder.path / ".work.new"
    for leftover in folder.path.glob(f"{draft.name}*"):
        leftover.unlink()
    with closing(database.connect(draft)) as connection:
        connection.execute(sql("store/work"))
        Work(folder, connection).set("format", FORMAT)
        connection.execute("CHECKPOINT")
    draft.replace(folder.work)


class Work:
    def __init__(self, folder: IndexFolder, connection: Connection) -> None:
        self.folder = folder
        self.connection = connection

    @property
    def threads(self) -> int:
        """How many cores this run may use."""
        return int(self.value("SELECT current_setting('threads')"))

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
        """Their analyses stay, so that a photo that comes back costs nothing."""
        for table in ("files", "statements", "notes", "caption_terms"):
            self.execute(f"DELETE FROM {table} WHERE image_id IN (SELECT unnest(?))", [image_ids])

    def shape(self, analysis: str) -> Shape:
        return Shape(self.get(f"shape {analysis}", {}))

    def pictures(self, analysis: str) -> "frozenset[Picture]":
        found = self.execute(
            "SELECT picture_key, orientation FROM pictures WHERE analysis = ?", [analysis]
        )
        return frozenset(found.fetchall())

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
