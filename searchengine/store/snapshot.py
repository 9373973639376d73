"""Reads one published snapshot, with people's corrections laid over it."""

import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import numpy as np

from searchengine import ids
from searchengine.arrays import Array, Columns
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Row, identifier, literal
from searchengine.store.layout import DamagedIndexError, IndexFolder
from searchengine.store.manifest import (
    TABLES_FILE,
    Manifest,
    read_manifest,
    require_manifest,
    require_whole_part,
)
from searchengine.store.named_regions import Outlines
from searchengine.store.overlay import lay_over
from searchengine.store.text_vectors import READ, text_folder
from searchengine.store.vectors import Shape, map_vectors

if TYPE_CHECKING:
    from searchengine.lexicon.examples import Pictures
    from searchengine.lexicon.model import Model

_SEGMENT_TABLES = ("predictions", "regions", "region_blobs")
_PRIVATE_TABLES = {"model_words", "lessons", "runs", "proposed_words"}
_WORD_SCORES = "word_id, support, precision, recall, average_precision"


def open_published(folder: IndexFolder) -> "Snapshot":
    while True:
        manifest = require_manifest(folder)
        try:
            for name in manifest.names:
                require_whole_part(folder, manifest, name)
            snapshot = Snapshot(folder, manifest)
            # Now, as a compaction deletes the files. Keyword search needs none of them.
            with suppress(DamagedIndexError):
                _ = snapshot.vectors, snapshot._text_vectors
            if read_manifest(folder) == manifest:
                return snapshot
            snapshot.close()
        except (duckdb.IOException, DamagedIndexError, FileNotFoundError) as error:
            # The indexer may have published meanwhile, and cleared these files away.
            if read_manifest(folder) != manifest:
                continue
            if isinstance(error, DamagedIndexError):
                raise
            raise DamagedIndexError(folder.published, f"cannot be read ({error})") from error


class Snapshot:
    """Safe to share between threads. Queries see the views of sql/store/public/."""

    def __init__(
        self, folder: IndexFolder, manifest: Manifest, outlines: Outlines | None = None
    ) -> None:
        """`outlines` finds the regions of pictures that no segment holds yet."""
        self.folder = folder
        self.manifest = manifest
        self.corrections_version = -1
        self._log = CorrectionLog(folder)
        self._outlines = outlines
        self._lock = threading.Lock()
        # Connecting to a path would return a cached database even after the file was replaced.
        self.connection = database.connect(temp_directory="")
        self._attach()
        self.refresh_corrections()
        self.connection.execute(sql("store/public") + sql("store/matches"))
        if manifest.settings.training.get("merge_regions"):
            self.connection.execute(sql("store/merged_regions"))

    def rows(self, query: str, parameters: object = None) -> list[Row]:
        with self._cursor() as cursor:
            return database.as_rows(cursor.execute(query, parameters))

    def columns(self, query: str, parameters: object = None) -> Columns:
        with self._cursor() as cursor:
            return dict(cursor.execute(query, parameters).fetchnumpy())

    def value(self, query: str, parameters: object = None) -> Any:
        with self._cursor() as cursor:
            return database.value(cursor, query, parameters)

    def close(self) -> None:
        self.connection.close()

    def part(self, name: str) -> Path:
        return self.folder.published / name

    @cached_property
    def vectors(self) -> dict[str, Array]:
        return map_vectors(self.folder.vectors(self.manifest.analysis), Shape(self.manifest.shape))

    @cached_property
    def pictures(self) -> "Pictures":
        """Every analysed picture, memory-mapped; its row is its `picture_id`."""
        from searchengine.lexicon.examples import Pictures

        counts = self.vectors["region_counts"]
        return Pictures(
            picture_ids=np.arange(len(counts)),
            photo_vectors=self.vectors["photo_vectors"],
            region_starts=np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]),
            region_areas=self.vectors["region_areas"],
            region_vectors=self.vectors["region_vectors"],
            text_vectors=self._text_vectors.get("photo_vectors"),
            region_text_vectors=self._text_vectors.get("region_vectors"),
        )

    @property
    def text_read(self) -> Array:
        """The ids of the pictures that the text model has read itself. The rest are estimated."""
        return np.flatnonzero(self._text_vectors.get("states", np.zeros(0)) == READ)

    @cached_property
    def _text_vectors(self) -> dict[str, Array]:
        if not (model := self.manifest.text_model):
            return {}
        folder = text_folder(self.folder.vectors(self.manifest.analysis), model.name)
        return map_vectors(folder, Shape(model.shape))

    @cached_property
    def model(self) -> "Model | None":
        from searchengine.lexicon.model import Model

        part = self.part(self.manifest.lexicon)
        try:
            return Model.load(part) if self.manifest.run_id else None
        except (FileNotFoundError, zipfile.BadZipFile) as error:
            if (latest := read_manifest(self.folder)) and latest.lexicon != self.manifest.lexicon:
                raise SearchEngineError("The model has just been replaced; ask again.") from error
            raise DamagedIndexError(part) from error

    @cached_property
    def result_tables(self) -> dict[str, str]:
        """Tables of training and evaluation that are public as they are: name -> where it lies."""
        with self.connection.cursor() as cursor:
            trained = set(database.table_names(cursor, "lexicon")) - _PRIVATE_TABLES
            evaluated = database.table_names(cursor, "catalog", "results")
        return {name: f"lexicon.main.{identifier(name)}" for name in sorted(trained)} | {
            name: f"catalog.results.{identifier(name)}" for name in evaluated
        }

    def describe(self) -> None:
        """Add the comments that people see in a schema; searching does without them."""
        script = sql("store/comments") + sql("evaluation/comments")
        with self._lock, self.connection.cursor() as cursor:
            for statement in cursor.extract_statements(script):
                try:
                    cursor.execute(statement.query.replace("COMMENT ON TABLE", "COMMENT ON VIEW"))
                except duckdb.CatalogException:
                    continue  # A result table exists only once it has been computed.

    def refresh_corrections(self) -> None:
        """Lay the corrections over again if there are new ones. Cheap if there are none."""
        version = self._log.version()
        with self._lock:
            if version <= self.corrections_version:
                return
            with self.connection.cursor() as cursor, database.transaction(cursor):
                lay_over(cursor, self._log, self._outlines or self._published_outlines)
            self.corrections_version = version

    @contextmanager
    def _cursor(self) -> Iterator[database.Connection]:
        try:
            with self.connection.cursor() as cursor:
                yield cursor
        except duckdb.IOException as error:
            raise DamagedIndexError(self.folder.published, f"cannot be read ({error})") from error

    def _published_outlines(self, picture_keys: list[str]) -> list[Row]:
        return self.rows(
            "SELECT DISTINCT picture_key, orientation, picture_id, region, outline "
            "FROM catalog.copies JOIN internal.regions USING (picture_id) "
            "WHERE picture_key IN (SELECT unnest(?))",
            [picture_keys],
        )

    def _attach(self) -> None:
        segments = {f"segment_{n}": each.name for n, each in enumerate(self.manifest.segments)}
        parts = {"catalog": self.manifest.catalog, "lexicon": self.manifest.lexicon} | segments
        script = [
            f"ATTACH {literal(self.part(name) / TABLES_FILE)} AS {alias} (READ_ONLY)"
            for alias, name in parts.items()
        ]
        script += ["CREATE SCHEMA internal", ids.SQL_MACROS]
        for table in _SEGMENT_TABLES:
            union = " UNION ALL ".join(f"FROM {alias}.{table}" for alias in segments)
            script.append(f"CREATE VIEW internal.{table} AS {union}")
        self.connection.execute(";".join(script))

        script = [
            f"CREATE VIEW {identifier(name)} AS FROM {source}"
            for name, source in self.result_tables.items()
        ]
        scores = (
            f"SELECT {_WORD_SCORES} FROM lexicon.word_scores"
            if "word_scores" in self.result_tables
            else f"FROM (VALUES (0, 0, 0e0, 0e0, 0e0)) AS none ({_WORD_SCORES}) LIMIT 0"
        )
        script.append(f"CREATE VIEW internal.word_scores AS {scores}")
        proposed = (
            "FROM lexicon.proposed_words"
            if self.manifest.text_model
            and "proposed_words" in database.table_names(self.connection, "lexicon")
            else "FROM (VALUES (0, 0, false)) AS none (word_id, proposals, taken_over) LIMIT 0"
        )
        script.append(f"CREATE VIEW internal.proposed_words AS {proposed}")
        self.connection.execute(";".join(script))
